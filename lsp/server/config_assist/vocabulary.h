#pragma once

// The words that a config can use, each with its explanation. None has a range yet.

#include "rules/config/keys.h"
#include "rules/fields/fields.h"
#include "server/config_assist/config_assist.h"
#include "server/config_assist/outline.h"

#include <map>

namespace dpucheck::server {

using ConfigWords = std::vector<ConfigCompletion>;

ConfigCompletion plainWord(std::string_view label, ConfigItemKind kind, std::string detail = "",
                           std::string documentation = "");
ConfigCompletion fieldWord(const rules::Field& field);
ConfigWords keyWords(rules::Section section);
ConfigWords eventWords();
ConfigWords severityWords();
ConfigWords functionWords();

/// The rules, macros and lists of a project. It reads the files itself, as a config with a mistake keeps none of them.
class ProjectWords {
public:
    ProjectWords(const Outline& edited, const rules::Config& config);

    ConfigWords rules() const;
    ConfigWords macrosAndLists() const;
    std::optional<engine::EventKind> eventOf(std::string_view rule) const;

private:
    struct OwnRule {
        engine::EventKind event = engine::EventKind::Access;
        std::string summary;
    };

    /// What is already known stays.
    void learn(const Outline& file);

    const rules::Config& config_;
    std::map<std::string, ConfigCompletion, std::less<>> definitions_;
    std::map<std::string, OwnRule, std::less<>> ownRules_;
};

} // namespace dpucheck::server
