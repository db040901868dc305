// Prints the table of keys for docs/configuration.md.
#include <iostream>

#include "config/config.hpp"
#include "config/key_text.hpp"

int main() {
  hairtrigger::Config defaults;
  std::cout << hairtrigger::toMarkdown(hairtrigger::allKeys(defaults));
}
