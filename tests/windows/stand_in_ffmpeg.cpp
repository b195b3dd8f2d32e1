// Takes ffmpeg's place under Wine. It copies its input to the file that its last argument names.

#include <fcntl.h>
#include <io.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) try {
  const std::string path = std::string(argv[argc - 1]).substr(std::string_view("file:").size());
  _setmode(0, _O_BINARY);
  std::ios::sync_with_stdio(false);
  std::ofstream(std::filesystem::path(path), std::ios::binary) << std::cin.rdbuf();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
