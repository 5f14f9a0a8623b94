// The libcurl worker of urldiff. It uses the URL API alone, which never connects.
#include <curl/curl.h>

#include <map>
#include <memory>
#include <optional>

#include "serve.hpp"

static std::optional<std::string> get(CURLU* url, CURLUPart part) {
    char* text = nullptr;
    if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return std::nullopt;
    std::string value = text;
    curl_free(text);
    return value;
}

static std::string translate(CURLU* url) {
    auto part = [url](const char* name, CURLUPart which) {
        auto value = get(url, which);
        return field(name, value.value_or(""), value.has_value());
    };
    auto user = get(url, CURLUPART_USER), options = get(url, CURLUPART_OPTIONS), password = get(url, CURLUPART_PASSWORD);
    std::string userinfo = user.value_or("") + (options ? ";" + *options : "") + (password ? ":" + *password : "");
    return "ok" + part("scheme", CURLUPART_SCHEME) + field("userinfo", userinfo, user || options || password) +
           part("host", CURLUPART_HOST) + part("port", CURLUPART_PORT) + part("path", CURLUPART_PATH) +
           part("query", CURLUPART_QUERY) + part("fragment", CURLUPART_FRAGMENT) + part("serialized", CURLUPART_URL);
}

static std::string percent(const std::string& input) {
    int length = 0;
    char* decoded = curl_easy_unescape(nullptr, input.c_str(), static_cast<int>(input.size()), &length);
    char* encoded = decoded ? curl_easy_escape(nullptr, decoded, length) : nullptr;
    std::string reply = encoded ? "ok" + field("decoded", std::string(decoded, length)) + field("encoded", encoded) : "reject";
    curl_free(decoded);
    curl_free(encoded);
    return reply;
}

// A failure is a rejection only if it has left the URL as it was.
static std::string changed(CURLU* url, const Request& request) {
    static const std::map<std::string, CURLUPart> PARTS = {
        {"protocol", CURLUPART_SCHEME}, {"username", CURLUPART_USER}, {"password", CURLUPART_PASSWORD},
        {"hostname", CURLUPART_HOST},   {"port", CURLUPART_PORT},     {"pathname", CURLUPART_PATH},
        {"search", CURLUPART_QUERY},    {"hash", CURLUPART_FRAGMENT},
    };
    auto part = PARTS.find(request.setter());
    // The zone of an address becomes a part of its own, which no reply has.
    bool has_zone = request.value()[0] == '[' && request.value().find('%') != std::string::npos;
    if (part == PARTS.end() || (part->second == CURLUPART_HOST && has_zone)) return "skip";
    // Without this flag it takes a text as escaped already. A host is never escaped.
    unsigned escapes = part->second == CURLUPART_HOST ? 0 : CURLU_URLENCODE;
    // In some releases, to get the whole URL changes it.
    std::unique_ptr<CURLU, void (*)(CURLU*)> copy(curl_url_dup(url), curl_url_cleanup);
    std::string before = translate(copy.get());
    CURLUcode code = curl_url_set(url, part->second, request.value().c_str(), CURLU_NON_SUPPORT_SCHEME | escapes);
    std::string after = translate(url);
    return code != CURLUE_OK && after == before ? "reject " + in_hex("CURLUcode " + std::to_string(code)) : after;
}

static std::string answer(const Request& request) {
    if (request.operation == "percent") return percent(request.input);
    if ((request.input + request.base).find('\0') != std::string::npos) return "skip";
    std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
    auto set = [&](const std::string& text) {
        return curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME);
    };
    CURLUcode code = request.operation == "parse" ? CURLUE_OK : set(request.base);
    if (code == CURLUE_OK && request.operation == "set") return changed(url.get(), request);
    if (code == CURLUE_OK) code = set(request.input);
    return code == CURLUE_OK ? translate(url.get()) : "reject " + in_hex("CURLUcode " + std::to_string(code));
}

int main() {
    serve(std::string("version=") + curl_version_info(CURLVERSION_NOW)->version +
              " standard=rfc3986 ops=parse,resolve,percent,set"
              " fields=scheme,userinfo,host,port,path,query,fragment,serialized,decoded,encoded",
          answer);
}
