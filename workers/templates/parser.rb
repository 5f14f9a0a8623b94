# frozen_string_literal: true

# A parser for urldiff to test. Put your own in place of `URI.split`, and hand its answer on unchanged.

require 'uri'

# Leave out a key that your parser does not have. nil is an absent component, and a URI::Error a rejection.
def parse(text)
  scheme, _userinfo, host, port, _registry, path, opaque = URI.split(text)
  { scheme: scheme, host: host, port: port, path: opaque || path }
end
