// Prints the nanoseconds of one call. Usage: poco decode|encode INPUT ANSWER
#include <Poco/URI.h>

#include <chrono>
#include <iostream>
#include <string>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    const bool decodes = std::string(arguments[1]) == "decode";
    const std::string input = arguments[2], answer = arguments[3], reserved = ":/?#[]@!$&'()*+,;=";
    const int calls = 4000;
    std::chrono::duration<double, std::nano> spent{};
    // The first pass only warms the new process up.
    for (int pass = 0; pass < 2; pass++) {
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; call++) {
            std::string output;
            decodes ? Poco::URI::decode(input, output) : Poco::URI::encode(input, reserved, output);
            if (call == 0 && output != answer) return 1;
        }
        spent = std::chrono::steady_clock::now() - start;
    }
    std::cout << spent.count() / calls << '\n';
}
