#pragma once
#include "postprocess/json.hpp"
#include "src/vary/findings.hpp"

// A study's findings in words, as JSON and as a page.
namespace wetout {

/// The first is the verdict.
std::vector<std::string> findings_in_words(const StudyFindings& findings);

/// What vary.json holds, but for how it was computed. A time that is never reached is null.
Json findings_as_json(const StudyFindings& findings, std::uint32_t seed);

/// @param map  the bytes of a PNG file
std::string study_page(const std::string& name, const StudyFindings& findings, const Json& summary,
                       const std::string& case_text, const std::string& map);

}  // namespace wetout
