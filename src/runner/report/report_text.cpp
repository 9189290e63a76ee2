#include <cmath>

#include "runner/job/words.hpp"
#include "runner/report/page.hpp"
#include "runner/report/report.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::string compiled_for(const Target& target) {
  return "Compiled for " + target.arch + (target.assumed ? " (assumed, as there is no GPU)" : "");
}

void print_kernels(Page& page, const std::vector<KernelReport>& kernels) {
  if (kernels.empty()) return;
  std::vector<Row> rows{heading(
      {"kernel", "cache", "registers", "shared", "local", "spills", "occupancy", "parameters"})};
  for (const auto& kernel : kernels) {
    const KernelInfo& info = kernel.info;
    std::vector<std::string> params;
    for (const auto& param : info.params) {
      params.push_back(param.name.empty() ? param.type : param.type + " " + param.name);
    }
    Row row{{info.name}, {name_of(info.origin)}};
    if (const auto& occupancy = kernel.occupancy) {
      const auto limit = replaced(name_of(occupancy->limited_by), "_", " ");
      row.push_back({std::to_string(info.registers)});
      row.push_back({readable_size(info.shared_bytes)});
      row.push_back({readable_size(info.local_bytes)});
      row.push_back(
          {readable_size(info.spill_bytes), info.spill_bytes > 0 ? Ink::yellow : Ink::plain});
      row.push_back(
          {formatted("{:.0f}% at {}{}", 100 * occupancy->fraction, counted(kernel.block, "thread"),
                     occupancy->fraction < 1 ? " (limit: " + limit + ")" : "")});
    }
    row.resize(rows[0].size() - 1, {"-"});
    row.push_back({"(" + joined(params) + ")"});
    rows.push_back(std::move(row));
  }
  page.table(rows);
}

Cell result_of(const ArrayReport& array) {
  std::vector<std::string> parts;
  const auto count = static_cast<std::uint64_t>(element_count(array.shape));
  if (array.mismatches > 0) {
    parts.push_back(formatted(
        "{} of {} wrong", array.mismatches,
        array.sum ? counted(element_count(array.sum->shape), "sum") : std::to_string(count)));
  }
  if (array.unwritten > 0) {
    const char* share = array.unwritten == count      ? "all of it was never written"
                        : array.unwritten > count / 2 ? "most of it was never written"
                                                      : "some of it was never written";
    parts.push_back(formatted("{} ({})", share, counted(array.unwritten, "element")));
  }
  for (const auto index : array.overruns) {
    parts.push_back(formatted("overrun: written {}, at index {}",
                              index < 0 ? "before its start" : "past its end", index));
  }
  if (parts.empty()) parts.emplace_back(array.compared ? "matches" : "not compared");
  if (!array.saved.empty()) parts.push_back("saved to " + array.saved);
  return {joined(parts, "; "), array.failed()   ? Ink::red
                               : array.compared ? Ink::green
                                                : Ink::plain};
}

std::string index_text(std::int64_t index, const Shape& shape) {
  if (shape.size() < 2) return std::to_string(index);
  Shape place(shape.size());
  auto rest = index;
  for (auto axis = shape.size(); axis-- > 0; rest /= shape[axis]) place[axis] = rest % shape[axis];
  return formatted("{} {}", index, spelled_shape(place));
}

// With no more digits than tell one float from the next.
std::string number_text(const Number& number, Scalar dtype) {
  if (!is_floating(dtype) || dtype == Scalar::float64) return spelled(number);
  return formatted("{}", static_cast<float>(as_real(number)));
}

std::string element_text(const Element& element, Scalar dtype) {
  if (!is_complex(dtype)) return number_text(element.real, dtype);
  return formatted("({}, {})", number_text(element.real, part_of(dtype)),
                   number_text(element.imaginary, part_of(dtype)));
}

void print_mismatches(Page& page, const ArrayReport& array) {
  if (array.first_mismatches.empty()) return;
  const Scalar dtype = array.sum ? array.sum->dtype : array.dtype;
  const std::string subject = array.sum ? "the sums of " + array.name : array.name;
  std::vector<Row> rows{{{"First mismatches of " + subject + ":"}},
                        heading({"  index", "got", "expected"})};
  for (const auto& one : array.first_mismatches) {
    rows.push_back({{"  " + index_text(one.index, array.sum ? array.sum->shape : array.shape)},
                    {one.unwritten ? "never written" : element_text(one.got, dtype), Ink::red},
                    {element_text(one.expected, dtype)}});
  }
  page.table(rows);
}

void print_timing(Page& page, const TimingReport& timing) {
  std::vector<Row> rows{heading({"L2 cache", "median", "spread", "samples", "rate"})};
  for (const auto& [name, times] :
       {std::pair("flushed", timing.flushed), std::pair("warm", timing.warm)}) {
    std::string rate = readable_rates(timing.work, times.median);
    if (timing.work.bytes) {
      const double share =
          billions_per_second(*timing.work.bytes, times.median) / timing.copy_gb_per_s;
      rate +=
          formatted(" ({:.0f}% of the {:.0f} GB/s of a copy)", 100 * share, timing.copy_gb_per_s);
    }
    rows.push_back({{name},
                    {readable_time(times.median), Ink::bold},
                    {formatted("{:.1f}%", 100 * times.spread / times.median)},
                    {std::to_string(times.samples)},
                    {rate.empty() ? "-" : rate}});
  }
  page.table(rows);
}

void print_check(Page& page, const CheckReport& check, bool ran) {
  for (const auto& one : check.findings) page.line(to_text(one, false), Ink::red);
  for (const auto& one : check.warnings) page.line(to_text(one, true), Ink::yellow);
  if (!check.unchecked.empty())
    page.line("Not checked:\n  " + joined(check.unchecked, "\n  "), Ink::yellow);
  if (!ran) return;
  page.line(formatted("Checked with {} of shadow memory: {}, {}.",
                      readable_size(check.shadow_bytes), counted(check.findings.size(), "finding"),
                      counted(check.warnings.size(), "warning")));
}

Cell verdict_of(const RunReport& report) {
  if (!report.device)
    return {"Dry run: the job compiled and passed its checks. Nothing was launched.", Ink::yellow};
  if (report.failed()) return {"FAILED", Ink::red};
  const bool compared = std::any_of(report.arrays.begin(), report.arrays.end(),
                                    [](const ArrayReport& array) { return array.compared; });
  if (compared) return {"OK", Ink::green};
  return {"The job ran, but it has no 'expect', so no result was verified.", Ink::yellow};
}

}  // namespace

std::string summary_of(const ArrayReport& array) { return result_of(array).text; }

std::string readable_time(double milliseconds) {
  if (milliseconds >= 1000) return formatted("{:.2f} s", milliseconds / 1000);
  return milliseconds >= 1 ? formatted("{:.4g} ms", milliseconds)
                           : formatted("{:.4g} us", milliseconds * 1000);
}

std::string readable_rates(const Work& work, double milliseconds) {
  std::vector<std::string> rates;
  if (work.flops)
    rates.push_back(formatted("{:.1f} GFLOP/s", billions_per_second(*work.flops, milliseconds)));
  if (work.bytes)
    rates.push_back(formatted("{:.1f} GB/s", billions_per_second(*work.bytes, milliseconds)));
  return joined(rates);
}

std::string to_text(const CompileReport& report, bool colour) {
  Page page(colour);
  page.line(compiled_for(report.target));
  print_kernels(page, report.kernels);
  if (report.kernels.empty() && report.templates.empty()) page.line("The source has no kernels.");
  if (report.kernels.empty() && !report.templates.empty()) {
    page.line(formatted("Templates: {}. To compile one, name it: -k '{}<...>'",
                        joined(report.templates), report.templates[0]));
  } else if (!report.templates.empty()) {
    page.line("Templates: " + joined(report.templates));
  }
  if (const auto& pieces = report.set_aside) {
    page.line(pieces->empty() ? "No host code was set aside."
                              : "Host code that was set aside:\n  " + joined(*pieces, "\n  "));
  }
  return page.text();
}

std::string to_text(const RunReport& report, bool colour) {
  Page page(colour);
  page.line(compiled_for(report.target) + (report.device ? ", and run on " + *report.device : ""));
  if (!report.tuned.empty()) page.line("Using the stored winner of tune: " + spelled(report.tuned));
  print_kernels(page, report.kernels);
  std::vector<Row> rows{heading({"buffer", "dtype", "shape"})};
  if (report.device) rows[0].push_back({"result", Ink::bold});
  for (const auto& array : report.arrays) {
    rows.push_back({{array.is_global ? array.name + " (global)" : array.name},
                    {std::string(scalar_name(array.dtype))},
                    {spelled_shape(array.shape)}});
    if (report.device) rows.back().push_back(result_of(array));
  }
  if (!report.arrays.empty()) page.table(rows);
  for (const auto& array : report.arrays) print_mismatches(page, array);
  if (report.timing) print_timing(page, *report.timing);
  if (report.check) print_check(page, *report.check, report.device.has_value());
  page.table({Row{verdict_of(report)}});
  return page.text();
}

std::string to_text(const Facts& report, bool colour) {
  std::vector<Row> rows;
  for (const auto& fact : report.facts) {
    const Cell label{replaced(replaced(fact.key, "_bytes", " size"), "_", " "), Ink::bold};
    if (const auto* number = std::get_if<std::uint64_t>(&fact.value)) {
      rows.push_back(
          {label,
           {fact.key.ends_with("_bytes") ? readable_size(*number) : std::to_string(*number)}});
    } else if (const auto* text = std::get_if<std::string>(&fact.value)) {
      rows.push_back({label, {*text}});
    } else if (const auto* list = std::get_if<std::vector<std::string>>(&fact.value)) {
      if (list->empty()) rows.push_back({label, {"none"}});
      for (const auto& item : *list)
        rows.push_back({&item == list->data() ? label : Cell{}, {item}});
    } else {
      rows.push_back({label, {"missing", Ink::red}});
    }
  }
  Page page(colour);
  page.table(rows);
  return page.text();
}

}  // namespace cukiln::runner
