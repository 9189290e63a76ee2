#include "ptx/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace cukiln::compile {
namespace {

constexpr std::string_view kInfoPrefix = ".nv.info.";
constexpr unsigned kEntryFlag = 0x10;  // in a symbol's `st_other`
constexpr unsigned kCudaObject = 13;   // a symbol type, beside `STT_OBJECT`
constexpr std::uint64_t kMaxParams = 32764;

enum Attribute : std::uint8_t {
  max_threads = 0x05,
  required_threads = 0x10,
  parameter = 0x17,
  required_cluster = 0x3d,
  large_parameter = 0x45,
  blocks_are_clusters = 0x5b,
};

std::string_view slice(std::string_view bytes, std::uint64_t start, std::uint64_t size) {
  return bytes.substr(std::min<std::uint64_t>(start, bytes.size()), size);
}

// Zero past the end.
template <class T>
T value_at(std::string_view bytes, std::uint64_t start) {
  T value{};
  const auto part = slice(bytes, start, sizeof value);
  if (part.size() == sizeof value) std::memcpy(&value, part.data(), sizeof value);
  return value;
}

std::string_view name_at(std::string_view table, std::uint64_t start) {
  const auto rest = slice(table, start, table.size());
  return rest.substr(0, rest.find('\0'));
}

std::vector<std::uint64_t> shape_in(std::string_view payload) {
  return {value_at<std::uint32_t>(payload, 0), value_at<std::uint32_t>(payload, 4),
          value_at<std::uint32_t>(payload, 8)};
}

void add_parameter(ptx::Entry& entry, std::string_view payload, bool is_large) {
  const std::size_t position = value_at<std::uint16_t>(payload, 4);
  const auto word = value_at<std::uint32_t>(payload, 8);
  const std::uint64_t size = is_large ? word & 0xffffU : word >> 18U;
  if (position >= kMaxParams) return;
  if (entry.params.size() <= position) entry.params.resize(position + 1);
  entry.params[position] = {.name = "", .type = ".b64", .size = size, .is_array = size != 8};
}

ptx::Entry entry_from(std::string_view name, std::string_view records) {
  ptx::Entry entry;
  entry.name = name;
  while (records.size() >= 4) {
    const auto payload =
        slice(records, 4, records[0] == 4 ? value_at<std::uint16_t>(records, 2) : 0);
    const auto attribute = value_at<std::uint8_t>(records, 1);
    if (attribute == max_threads) entry.max_block = shape_in(payload);
    if (attribute == required_threads) entry.required_block = shape_in(payload);
    if (attribute == required_cluster) entry.required_cluster = shape_in(payload);
    if (attribute == blocks_are_clusters) entry.blocks_are_clusters = true;
    if (attribute == parameter || attribute == large_parameter) {
      add_parameter(entry, payload, attribute == large_parameter);
    }
    records.remove_prefix(4 + payload.size());
  }
  return entry;
}

ptx::Symbol::Linkage linkage_of(const Elf64_Sym& symbol) {
  using Linkage = ptx::Symbol::Linkage;
  if (symbol.st_shndx == SHN_UNDEF) return Linkage::external;
  return ELF64_ST_BIND(symbol.st_info) == STB_WEAK ? Linkage::weak : Linkage::defined;
}

}  // namespace

ptx::Outline outline_of_cubin(std::string_view cubin) {
  const auto header = value_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::uint64_t index) {
    return value_at<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto bytes_of = [&](const Elf64_Shdr& it) {
    return slice(cubin, it.sh_offset, it.sh_size);
  };
  const auto section_names = bytes_of(section(header.e_shstrndx));

  Elf64_Shdr table{};
  std::map<std::string_view, std::string_view> records;
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr it = section(index);
    const auto name = name_at(section_names, it.sh_name);
    if (it.sh_type == SHT_SYMTAB) table = it;
    if (name.starts_with(kInfoPrefix)) records[name.substr(kInfoPrefix.size())] = bytes_of(it);
  }

  ptx::Outline outline;
  const auto symbols = bytes_of(table);
  const auto names = bytes_of(section(table.sh_link));
  for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = value_at<Elf64_Sym>(symbols, at);
    const auto name = name_at(names, symbol.st_name);
    const auto home = name_at(section_names, section(symbol.st_shndx).sh_name);
    const bool is_shared = home.starts_with(".nv.shared") || home.starts_with(".nv_debug.shared");
    if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL && !is_shared) {
      outline.symbols.push_back({name, linkage_of(symbol)});
    }
    if (symbol.st_shndx == SHN_UNDEF) continue;
    const unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FUNC && (symbol.st_other & kEntryFlag) != 0) {
      outline.entries.push_back(entry_from(name, records[name]));
    } else if ((type == STT_OBJECT || type == kCudaObject) &&
               (home.starts_with(".nv.global") || home == ".nv.constant3")) {
      outline.variables.push_back({.name = name,
                                   .type = ".b8",
                                   .size = symbol.st_size,
                                   .is_constant = home == ".nv.constant3",
                                   .is_used = true});
    }
  }
  return outline;
}

bool is_whole_cubin(std::string_view bytes) {
  const auto header = value_at<Elf64_Ehdr>(bytes, 0);
  const std::size_t table_bytes = header.e_shnum * sizeof(Elf64_Shdr);
  return bytes.starts_with(ELFMAG) && table_bytes > 0 &&
         slice(bytes, header.e_shoff, table_bytes).size() == table_bytes;
}

}  // namespace cukiln::compile
