# frozen_string_literal: true

# Runs a function of the user's. The arguments are `parse` or `decide`, a standard, a file, and its name.

require 'uri'

# Keeps the names of this worker apart from the user's.
module Urldiff
  COMPONENTS = %w[scheme userinfo host port path query fragment].freeze
  # They show which keys the function gives, and whether it works at all.
  PROBES = ['https://a.example/', 'http://u:p@a.example:81/p?q#f', 'https://a.example:81/p?q#f', '/p?q'].freeze
  REFUSALS = [ArgumentError, URI::Error].freeze

  module_function

  def in_hex(value) = value.to_s.unpack1('H*')

  def backtrace(error)
    ["#{error.class}: #{error.message}", *error.backtrace.grep_v(/#{Regexp.escape(__FILE__)}/)].join("\n  ")
  end

  # `split` is a method at the top level, and `Urls.split` one of a module.
  def find(file, name)
    abort "there is no file #{file}" unless File.file?(file)
    $LOAD_PATH.unshift(File.dirname(File.expand_path(file)))
    load File.expand_path(file)
    owner, _, method = name.rpartition('.')
    function = (owner.empty? ? TOPLEVEL_BINDING.receiver : Object.const_get(owner)).method(method)
    # Ruby would raise an ArgumentError, which passes for a refusal.
    abort "#{name} must take one argument" unless [1, -1, -2].include?(function.arity)
    function
  rescue StandardError, ScriptError => e
    abort backtrace(e)
  end

  def probed_keys(function)
    results = PROBES.map do |url|
      function.call(url.dup)
    rescue *REFUSALS
      nil
    rescue StandardError, ScriptError => e
      e
    end
    abort "it fails on every ordinary URL, such as #{PROBES[0]}:\n#{backtrace(results[0])}" if results.all?(Exception)
    given = results.compact.grep_v(Exception)
    keys = given.grep(Hash).flat_map(&:keys).map(&:to_s)
    return keys if given.empty? || (keys & COMPONENTS).any?

    abort "it returns #{given[0].inspect}. A parser returns a hash with some of #{COMPONENTS.join(', ')}"
  end

  def parsed(result, fields, usual)
    return "reject #{in_hex("it returns #{result.inspect}")}" unless result.is_a?(Hash)

    result = result.transform_keys(&:to_s)
    fields.reduce('ok') do |reply, key|
      case result[key]
      when String, Integer then "#{reply} #{key}=#{in_hex(result[key])}"
      when nil then usual.include?(key) || result.key?(key) ? reply : "#{reply} #{key}=?"
      else return "fail #{in_hex("it gives the #{key} #{result[key].inspect}, which is neither text nor a number")}"
      end
    end
  end

  def decided(result)
    case result
    when nil, false then "reject #{in_hex("it returns #{result.inspect}")}"
    when Array, Hash
      # To take a yes for a no would hide a bypass.
      seems_yes = (result.is_a?(Hash) ? result.values : result).find { |value| [true, false].include?(value) }
      "#{seems_yes ? 'fail' : 'reject'} #{in_hex("it returns #{result}, which could mean either; wrap it to return a boolean")}"
    when String, URI::Generic then "ok serialized=#{in_hex(result)}"
    else 'ok'
    end
  end

  # To call a method of nil is how many checks deny a URL without a host, so that is none.
  def programming_error?(error)
    [ScriptError, Errno::ENOENT, Errno::EACCES].any? { |kind| error.is_a?(kind) } ||
      (error.is_a?(NameError) && !(error.is_a?(NoMethodError) && error.receiver.nil?))
  end

  def failed(error, role)
    return "reject #{in_hex(error.message)}" if role == 'parse' && REFUSALS.any? { |kind| error.is_a?(kind) }
    return "fail #{in_hex(backtrace(error))}" if role == 'decide' && programming_error?(error)

    place = error.backtrace_locations.first
    site = "#{error.class}@#{File.basename(place.path)}:#{place.base_label}".tr(' ', '-')
    "crash #{in_hex("#{site}: #{error.message.lines.first&.chomp} (line #{place.lineno})")}"
  end

  def serve(role, standard, file, name)
    # What the function prints must not pass for a reply.
    output = $stdout.dup
    $stdout.reopen($stderr)
    function = find(file, name)
    usual = role == 'parse' ? probed_keys(function) : ['serialized']
    fields = (role == 'parse' ? COMPONENTS : []) + (usual & ['serialized'])
    output.puts "urldiff-worker 1 version=#{RUBY_VERSION} standard=#{standard} ops=#{role} fields=#{fields.join(',')}"
    output.flush
    $stdin.each_line(chomp: true) do |line|
      next output.flush if line.empty?

      text = [line.split(/ /, -1)[1]].pack('H*').force_encoding('UTF-8')
      next output.puts('skip') unless text.valid_encoding?

      result = function.call(text)
      output.puts(role == 'parse' ? parsed(result, fields, usual) : decided(result))
    rescue StandardError, ScriptError, SystemStackError => e
      output.puts(failed(e, role))
    end
    output.flush
  end
end

Urldiff.serve(*ARGV.shift(4))
