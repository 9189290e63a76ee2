#include "image.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <string_view>

namespace cukiln::fake {
namespace {

template <class T>
T value_at(const char* bytes, std::size_t index = 0) {
  T value;
  std::memcpy(&value, bytes + index * sizeof value, sizeof value);
  return value;
}

// A `.nv.info` section is a list of: format (1 byte), attribute (1 byte), then a 2-byte value or,
// in format 4, a 2-byte length and that many bytes. `cuobjdump -elf` names the attributes.
enum Attribute : std::uint8_t {
  kMaxThreads = 0x05,
  kRequiredBlock = 0x10,
  kStackSize = 0x12,
  kParam = 0x17,
  kRegisters = 0x2f,
  kCluster = 0x3d,
  kLargeParam = 0x45,
  kBlocksAreClusters = 0x5b,
};

template <class Visitor>
void for_each_attribute(std::string_view section, Visitor visit) {
  while (!section.empty()) {
    const std::size_t length = section[0] == 4 ? value_at<std::uint16_t>(section.data(), 1) : 0;
    std::array<std::uint32_t, 3> words{};
    std::memcpy(words.data(), section.data() + 4, std::min(length, sizeof words));
    visit(static_cast<std::uint8_t>(section[1]), words);
    section.remove_prefix(4 + length);
  }
}

void read_kernel_attributes(std::string_view section, KernelImage& kernel) {
  for_each_attribute(section, [&](int attribute, const Shape& words) {
    if (attribute == kMaxThreads) {
      kernel.max_threads = static_cast<int>(words[0] * words[1] * words[2]);
    } else if (attribute == kCluster) {
      kernel.cluster = words;
    } else if (attribute == kRequiredBlock) {
      kernel.required_block = words;
    } else if (attribute == kBlocksAreClusters) {
      kernel.blocks_are_clusters = true;
    } else if (attribute == kParam || attribute == kLargeParam) {
      const std::size_t position = words[1] & 0xffff;
      kernel.param_sizes.resize(std::max(kernel.param_sizes.size(), position + 1));
      kernel.param_sizes[position] = attribute == kParam ? words[2] >> 18 : words[2] & 0xffff;
    }
  });
}

Image read_cubin(const char* bytes) {
  const auto header = value_at<Elf64_Ehdr>(bytes);
  const auto section_at = [&](std::size_t i) {
    return value_at<Elf64_Shdr>(bytes + header.e_shoff, i);
  };
  std::map<std::string, Elf64_Shdr> sections;
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const auto section = section_at(i);
    sections[bytes + section_at(header.e_shstrndx).sh_offset + section.sh_name] = section;
  }
  const auto contents = [&](const std::string& name) {
    return std::string_view(bytes + sections[name].sh_offset, sections[name].sh_size);
  };

  Image image;
  const int arch_shift = header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
  image.arch = static_cast<int>(header.e_flags >> arch_shift & 0xff);
  // From sm_90 on, a shared section includes the kilobyte that the driver reserves.
  const int reserved = image.arch >= 90 ? 1024 : 0;

  std::map<std::size_t, KernelImage*> kernel_of_symbol;
  const auto symbols = contents(".symtab");
  for (std::size_t i = 0; i < symbols.size() / sizeof(Elf64_Sym); ++i) {
    const auto symbol = value_at<Elf64_Sym>(symbols.data(), i);
    const std::string name = contents(".strtab").data() + symbol.st_name;
    const int type = ELF64_ST_TYPE(symbol.st_info);
    constexpr int kEntryFlag = 0x10;
    if (type == STT_FUNC && (symbol.st_other & kEntryFlag) != 0) {
      KernelImage& kernel = image.kernels[name];
      kernel_of_symbol[i] = &kernel;
      read_kernel_attributes(contents(".nv.info." + name), kernel);
      const auto shared = static_cast<int>(sections[".nv.shared." + name].sh_size);
      kernel.shared_bytes = std::max(shared - reserved, 0);
    } else if (type == STT_OBJECT && symbol.st_shndx != SHN_UNDEF) {
      const auto home = section_at(symbol.st_shndx);
      image.variables[name] =
          home.sh_type == SHT_PROGBITS
              ? std::string(bytes + home.sh_offset + symbol.st_value, symbol.st_size)
              : std::string(symbol.st_size, '\0');
    }
  }
  for_each_attribute(contents(".nv.info"), [&](int attribute, const Shape& words) {
    const auto found = kernel_of_symbol.find(words[0]);
    if (found == kernel_of_symbol.end()) return;
    if (attribute == kRegisters) found->second->registers = static_cast<int>(words[1]);
    if (attribute == kStackSize) found->second->local_bytes = static_cast<int>(words[1]);
  });
  return image;
}

/// Words and single punctuation marks, without comments. The last word is empty.
std::vector<std::string> words_of(std::string_view ptx) {
  std::string spaced;
  for (std::size_t i = 0; i < ptx.size(); ++i) {
    if (ptx.substr(i, 2) == "//" || ptx.substr(i, 2) == "/*") {
      const std::string_view end = ptx[i + 1] == '/' ? "\n" : "*/";
      i = std::min(ptx.find(end, i + 2), ptx.size()) + end.size() - 1;
      spaced += ' ';
    } else if (std::strchr("(){}[],;=", ptx[i]) != nullptr) {
      spaced += {' ', ptx[i], ' '};
    } else {
      spaced += ptx[i];
    }
  }
  std::vector<std::string> words;
  std::istringstream stream(spaced);
  while (stream >> words.emplace_back()) {
  }
  return words;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads a declaration such as `.param .align 8 .b8 name[16]`, and gives its name and size.
std::pair<std::string, std::size_t> read_declaration(const std::string* word) {
  std::size_t size = 1;
  for (; word->starts_with('.') || is_digit((*word)[0]) || *word == "(" || *word == ")"; ++word) {
    if (word->size() < 3 || !word->starts_with('.') || !is_digit((*word)[2])) continue;
    const auto number = std::stoul(word->substr(2));
    size *= (*word)[1] == 'v' ? number : number / 8;
  }
  const std::string& name = *word++;
  for (; *word == "[" && is_digit(word[1][0]); word += 3) size *= std::stoul(word[1]);
  return {name, size};
}

std::optional<Image> read_ptx(std::string_view ptx) {
  const auto words = words_of(ptx);
  if (words.front() != ".version") return std::nullopt;
  Image image;
  image.is_ptx = true;
  KernelImage* open_entry = nullptr;
  for (const std::string* word = words.data(); !word->empty(); ++word) {
    if (*word == ".target") {
      image.arch = std::stoi(word[1].substr(word[1].find('_') + 1));
    } else if (*word == ".extern" && word[1] == ".func") {
      const std::string& name = word[2] == "(" ? std::find(word, &words.back(), ")")[1] : word[2];
      const std::array known{"vprintf", "malloc", "free", "__assertfail"};
      if (std::ranges::count(known, name) == 0) image.unresolved = name;
    } else if (*word == ".entry") {
      open_entry = &image.kernels[word[1]];
      open_entry->param_sizes.clear();
    } else if (*word == "{" || *word == ";") {
      open_entry = nullptr;
    } else if (open_entry != nullptr && *word == ".param") {
      open_entry->param_sizes.push_back(read_declaration(word).second);
    } else if (open_entry == nullptr && (*word == ".const" || *word == ".global")) {
      const auto [name, size] = read_declaration(word);
      image.variables[name] = std::string(size, '\0');
    }
  }
  return image;
}

}  // namespace

std::optional<Image> read_image(const char* bytes) {
  return std::strncmp(bytes, ELFMAG, SELFMAG) == 0 ? read_cubin(bytes) : read_ptx(bytes);
}

}  // namespace cukiln::fake
