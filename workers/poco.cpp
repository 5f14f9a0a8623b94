// The Poco::URI worker of urldiff.
#include <Poco/Environment.h>
#include <Poco/Exception.h>
#include <Poco/URI.h>

#include "serve.hpp"

// getPath and getFragment are already decoded, so their escaped forms are the ones to compare.
static std::string translate(const Poco::URI& uri) {
    std::string target = uri.getPathAndQuery(), rest = uri.getPathEtc(), host = uri.getHost();
    bool has_fragment = rest.size() > target.size();
    // It drops the brackets, and tells an IPv6 address by its colons.
    if (host.find(':') != std::string::npos) host = "[" + host + "]";
    return field("scheme", uri.getScheme(), !uri.getScheme().empty()) +
           field("userinfo", uri.getUserInfo(), !uri.getUserInfo().empty()) + field("host", host, !host.empty()) +
           field("port", std::to_string(uri.getSpecifiedPort()), uri.getSpecifiedPort() != 0) +
           field("path", target.substr(0, target.find('?'))) +
           field("query", uri.getRawQuery(), !uri.getRawQuery().empty()) +
           field("fragment", rest.substr(target.size() + has_fragment), has_fragment) +
           field("serialized", uri.toString());
}

static std::string read(const Request& request) {
    if (request.operation == "parse") return translate(Poco::URI(request.input));
    if (request.operation == "resolve") return translate(Poco::URI(Poco::URI(request.base), request.input));
    if (request.operation == "percent") {
        std::string decoded, encoded;
        Poco::URI::decode(request.input, decoded);
        Poco::URI::encode(decoded, "", encoded);
        return field("decoded", decoded) + field("encoded", encoded);
    }
    Poco::URI uri;
    uri.setRawQuery(request.input);
    std::string pairs = " pairs=";
    for (const auto& [key, value] : uri.getQueryParameters()) pairs += in_hex(key) + "," + in_hex(value) + ",";
    return pairs;
}

// It takes the userinfo only whole, the port as a number of which 0 means none, and an IPv6 address without its brackets.
static std::string changed(const Request& request) {
    Poco::URI uri(request.base);
    std::string setter = request.setter(), value = request.value(), before = translate(uri);
    bool is_port = !value.empty() && value.size() < 6 && value.find_first_not_of("0123456789") == std::string::npos;
    bool is_bracketed = value.find(':') != std::string::npos && value.front() == '[' && value.back() == ']';
    try {
        if (setter == "protocol") uri.setScheme(value);
        else if (setter == "hostname") uri.setHost(is_bracketed ? value.substr(1, value.size() - 2) : value);
        else if (setter == "port" && is_port && std::stoi(value) > 0 && std::stoi(value) < 65536) uri.setPort(std::stoi(value));
        else if (setter == "pathname") uri.setPath(value);
        else if (setter == "search") uri.setQuery(value);
        else if (setter == "hash") uri.setFragment(value);
        else return "skip";
    } catch (const Poco::SyntaxException&) {
        // A failure is a rejection only if it has left the URI as it was.
        if (translate(uri) == before) throw;
    }
    return "ok" + translate(uri);
}

static std::string answer(const Request& request) {
    try {
        if (request.operation == "set") return changed(request);
        return "ok" + read(request);
    } catch (const Poco::SyntaxException& refusal) {
        return "reject " + in_hex(refusal.displayText());
    } catch (const std::exception& other) {
        return "crash " + in_hex(std::string(other.what()) + ": thrown");
    }
}

int main() {
    auto number = [](int shift) { return std::to_string(Poco::Environment::libraryVersion() >> shift & 255); };
    serve("version=" + number(24) + "." + number(16) + "." + number(8) +
              " standard=rfc3986 ops=parse,resolve,query,percent,set"
              " fields=scheme,userinfo,host,port,path,query,fragment,serialized,pairs,decoded,encoded",
          answer);
}
