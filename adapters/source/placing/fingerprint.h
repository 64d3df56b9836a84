#pragma once

#include "adapters/source/syntax/source_file.h"
#include "rules/findings/finding.h"

namespace dpucheck::adapters {

/// C text without its comments and layout.
std::string tokensOf(std::string_view text);

/// Of a finding on `extent` of `file`: from its rule, file, function and the tokens of its statement, and how many
/// identical statements come earlier in the function. Builds may blame different parts of a statement.
std::string fingerprintOf(const rules::Finding& finding, const SourceFile& file, Extent extent);

/// Without a source to go by: from the line, else the address.
std::string fingerprintOf(const rules::Finding& finding);

/// Ends the name of a local in Finding::objects. Alone, it is a local that the debug information does not name.
constexpr std::string_view kOnStack = "(stack)";

/// How Finding::objects names the subject of a hit.
std::string objectOf(const rules::Hit& hit);

/// The parts, as 16 hexadecimal digits. Baselines store these, so the function may never change.
std::string digestOf(std::initializer_list<std::string_view> parts);

} // namespace dpucheck::adapters
