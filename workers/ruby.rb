# frozen_string_literal: true

# The Ruby worker of urldiff: the uri library.

require 'uri'

# The codec for URIs. The one for forms would read and write a space as a plus.
CODEC = URI::RFC2396_Parser.new

def translate(uri)
  {
    scheme: uri.scheme, userinfo: uri.userinfo, host: uri.host, port: uri.port, path: uri.opaque || uri.path,
    query: uri.query, fragment: uri.fragment, serialized: uri.to_s
  }
end

SETTERS = {
  'protocol' => :scheme=, 'username' => :user=, 'password' => :password=, 'host' => :host=, 'hostname' => :host=,
  'port' => :port=, 'pathname' => :path=, 'search' => :query=, 'hash' => :fragment=
}.freeze

# nil if the API cannot be asked this. A failure is a rejection only if it has left the URI as it was.
def changed(setting, base)
  name, value = setting.split('=', 2)
  return if !value || !SETTERS.key?(name) || (name == 'host' && value.include?(':'))

  uri = URI.parse(base)
  before = translate(uri)
  begin
    uri.public_send(SETTERS[name], value)
  rescue URI::Error, ArgumentError
    raise if translate(uri) == before
  end
  translate(uri)
end

def read(operation, input, base = nil)
  case operation
  when 'parse' then translate(URI.parse(input))
  when 'resolve' then translate(URI.join(base, input))
  when 'set' then changed(input, base)
  when 'relative' then { serialized: URI.parse(base).route_to(input).to_s }
  when 'query' then { pairs: URI.decode_www_form(input).flatten }
  else
    decoded = CODEC.unescape(input).b
    { decoded: decoded, encoded: CODEC.escape(decoded, /[^A-Za-z0-9\-._~]/n) }
  end
end

def in_hex(value)
  value.is_a?(Array) ? value.map { |item| "#{in_hex(item)}," }.join : value.to_s.unpack1('H*')
end

def answer(request)
  operation, *words = request.split(/ /, -1)
  texts = words.map { |word| [word].pack('H*').force_encoding('UTF-8') }
  return 'skip' unless texts.all?(&:valid_encoding?)

  fields = read(operation, *texts)
  return 'skip' unless fields

  ['ok', *fields.compact.map { |name, value| "#{name}=#{in_hex(value)}" }].join(' ')
rescue URI::Error, ArgumentError => e
  "reject #{in_hex(e.message)}"
rescue StandardError => e
  place = e.backtrace_locations.first
  "crash #{in_hex("#{e.class}@#{File.basename(place.path)}:#{place.base_label}: #{e.message}")}"
end

puts "urldiff-worker 1 version=#{URI::VERSION} standard=rfc3986 ops=parse,resolve,query,percent,set,relative " \
     'fields=scheme,userinfo,host,port,path,query,fragment,serialized,pairs,decoded,encoded'
$stdout.flush
$stdin.each_line(chomp: true) { |line| line.empty? ? $stdout.flush : puts(answer(line)) }
