# frozen_string_literal: true

# A check for urldiff to audit. Put your own in its place.

require 'uri'

# false or an exception denies the URL. To hand on another URL, return that.
def check(url)
  parts = URI.parse(url)
  parts.scheme == 'https' && parts.host == 'a.example'
end
