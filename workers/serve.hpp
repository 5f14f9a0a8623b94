// The worker protocol, for the workers of urldiff that are written in C++.
#pragma once

#include <iostream>
#include <string>

inline std::string in_hex(const std::string& text) {
    std::string hex;
    for (unsigned char byte : text) {
        hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
    return hex;
}

inline std::string from_hex(const std::string& hex) {
    auto digit = [](char c) { return c <= '9' ? c - '0' : (c | 32) - 'a' + 10; };
    std::string text;
    for (size_t at = 0; at + 1 < hex.size(); at += 2) {
        text += static_cast<char>(digit(hex[at]) << 4 | digit(hex[at + 1]));
    }
    return text;
}

inline std::string field(const std::string& name, const std::string& value, bool present = true) {
    return present ? " " + name + "=" + in_hex(value) : "";
}

struct Request {
    std::string operation, input, base;

    // For `set`, whose input is NAME=VALUE. A host without a port is a hostname.
    std::string value() const { return input.substr(input.find('=') + 1); }
    std::string setter() const {
        std::string name = input.find('=') == std::string::npos ? "" : input.substr(0, input.find('='));
        return name == "host" && value().find(':') == std::string::npos ? "hostname" : name;
    }
};

inline void serve(const std::string& greeting, std::string (*answer)(const Request&)) {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::cout << "urldiff-worker 1 " << greeting << std::endl;
    for (std::string line; std::getline(std::cin, line);) {
        if (line.empty()) {
            std::cout.flush();
            continue;
        }
        size_t first = line.find(' '), second = line.find(' ', first + 1);
        std::string base = second == std::string::npos ? "" : from_hex(line.substr(second + 1));
        std::cout << answer({line.substr(0, first), from_hex(line.substr(first + 1, second - first - 1)), base}) << '\n';
    }
}
