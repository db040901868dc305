#include "config/menu/requirement.hpp"

#include <charconv>

#include "config/menu/text.hpp"
#include "kernels/trigger/quantities.hpp"

namespace hairtrigger {
namespace {

using trigger::Cut;
using trigger::Kind;

constexpr Range kCutRange{-1e30, 1e30}, kCountRange{0, 1e9};

bool isCount(std::string_view key) { return key == "min_count" || key == "max_count"; }

bool isOnPairs(std::string_view key) {
  return std::ranges::count(trigger::pairQuantityNames(), parseCutKey(key).quantity) > 0;
}

double boundOf(const Entry& entry, std::string_view quantity) {
  if (entry.value.IsSequence()) entry.place.refuse("expected one number; for a threshold on each object, write legs");
  const std::string& word = entry.value.Scalar();
  const bool named = !word.empty() && trigger::isLetter(word.front());
  if (named && quantity == "quality") return static_cast<double>(entry.oneOf(kQualityNames));
  if (named && quantity == "leading_vertex") return readAs<bool>(entry) ? 1 : 0;
  return readAs<double>(entry, kCutRange);
}

/// Keeps one cut for each quantity, in a fixed order, so that equal requirements look the same.
void addCut(std::vector<Cut>& cuts, const std::string& key, const Entry& entry) {
  const auto [quantity, absolute, lower, upper] = parseCutKey(key);
  const Cut open{std::string(quantity), absolute};
  const auto subject = [](const Cut& cut) { return std::tie(cut.quantity, cut.absolute); };
  auto cut = std::ranges::lower_bound(cuts, subject(open), {}, subject);
  if (cut == cuts.end() || subject(*cut) != subject(open)) cut = cuts.insert(cut, open);
  const double bound = boundOf(entry, quantity);
  if (lower) cut->min = std::max(cut->min, bound);
  if (upper) cut->max = std::min(cut->max, bound);
  const double least = absolute ? std::max(cut->min, 0.) : cut->min;
  if (least > cut->max) {
    entry.place.refuse(fmt::format("nothing can pass: the minimum, {}, is above the maximum, {}", least, cut->max));
  }
}

[[noreturn]] void refuseUnknown(const Entry& entry, Kind kind, bool inLeg) {
  std::vector<std::string_view> names;
  for (const trigger::Quantity& quantity : quantitiesOf(kind)) names.push_back(quantity.name);
  if (pairs(kind) && !inLeg) std::ranges::copy(trigger::pairQuantityNames(), std::back_inserter(names));
  entry.place.refuse(fmt::format(
      "unknown key for {}; expected objects, {}or min_, max_, min_abs_ or max_abs_ before one of {}", nameOf(kind),
      inLeg || kind == Kind::event ? "" : "min_count, max_count, legs, ", fmt::join(names, ", ")));
}

void addObjectCut(trigger::Selection& selection, const std::string& key, const Entry& entry, bool inLeg) {
  if (findQuantity(selection.kind, parseCutKey(key).quantity) == nullptr) refuseUnknown(entry, selection.kind, inLeg);
  addCut(selection.cuts, key, entry);
}

void addPairCut(trigger::Requirement& requirement, const std::string& key, const Entry& entry) {
  if (requirement.legs.size() > 2) entry.place.refuse("a cut on pairs needs two legs, or none");
  for (const trigger::Selection& leg : requirement.legs) {
    if (!pairs(leg.kind)) refuseUnknown(entry, leg.kind, false);
    if (parseCutKey(key).quantity == "pair_charge" && findQuantity(leg.kind, "charge") == nullptr) {
      entry.place.refuse(fmt::format("{} have no charge", nameOf(leg.kind)));
    }
  }
  addCut(requirement.pairCuts, key, entry);
}

}  // namespace

std::optional<std::pair<size_t, std::string>> splitItem(std::string_view key, std::string_view name, size_t size,
                                                        const Place& place) {
  if (!key.starts_with(std::string(name) + '[')) return std::nullopt;
  size_t index = 0;
  const auto [end, error] = std::from_chars(key.data() + name.size() + 1, key.data() + key.size(), index);
  const std::string_view rest(end, key.data() + key.size());
  if (error != std::errc{} || !rest.starts_with("].") || index >= size) {
    place.refuse(fmt::format("expected {}[N].KEY, with N below {}", name, size));
  }
  return std::pair(index, std::string(rest.substr(2)));
}

RequirementDraft::RequirementDraft(const Entry& written, bool isLeg) : place_(written.place), isLeg_(isLeg) {
  for (const Entry& entry : written.entries("objects and cuts")) set(entry.name, entry);
}

void RequirementDraft::set(const std::string& key, const Entry& entry) {
  if (key == "legs" && !isLeg_) {
    legs_.clear();
    for (const Entry& leg : entry.items(1, trigger::kMaxLegs)) legs_.emplace_back(leg, true);
  } else if (const auto item = splitItem(key, "legs", legs_.size(), entry.place)) {
    legs_[item->first].set(item->second, entry);
  } else {
    own_.set(key, entry);
  }
}

size_t RequirementDraft::keys() const {
  size_t count = legs_.empty() ? std::max<size_t>(own_.size(), 1) : 0;
  for (const RequirementDraft& leg : legs_) count += own_.size() + leg.keys();
  return count;
}

trigger::Requirement RequirementDraft::finish() const {
  trigger::Requirement requirement;
  for (const RequirementDraft& leg : legs_.empty() ? std::span(this, 1) : std::span(legs_)) {
    const Entry* objects = leg.own_.contains("objects") ? leg.own_.get("objects") : own_.get("objects");
    if (objects == nullptr) {
      leg.place_.refuse(fmt::format("needs the key objects, with one of {}", fmt::join(trigger::kKindNames, ", ")));
    }
    trigger::Selection selection{static_cast<Kind>(objects->oneOf(trigger::kKindNames)), {}};
    if (selection.kind == Kind::event && leg.isLeg_) objects->place.refuse("the event cannot be a leg");
    for (const auto& [key, entry] : own_) {
      const bool counts = isCount(key) && selection.kind != Kind::event;
      if (key != "objects" && !counts && !isOnPairs(key)) addObjectCut(selection, key, entry, false);
    }
    for (const auto& [key, entry] : leg.own_) {
      if (leg.isLeg_ && key != "objects") addObjectCut(selection, key, entry, true);
    }
    requirement.legs.push_back(std::move(selection));
  }
  for (const auto& [key, entry] : own_) {
    if (isOnPairs(key)) addPairCut(requirement, key, entry);
  }
  readCounts(requirement);
  return requirement;
}

void RequirementDraft::readCounts(trigger::Requirement& requirement) const {
  const Entry* least = own_.get("min_count");
  const Entry* most = own_.get("max_count");
  if (requirement.legs.size() > 1) {
    if (most == nullptr && (least == nullptr || readAs<uint32_t>(*least, kCountRange) == legs_.size())) return;
    (most != nullptr ? most : least)->place.refuse("each leg is one object; put a count in a requirement of its own");
  }
  if (most != nullptr) requirement.maxCount = readAs<uint32_t>(*most, kCountRange);
  requirement.minCount = least != nullptr ? readAs<uint32_t>(*least, kCountRange) : most != nullptr ? 0 : 1;
  if (!requirement.pairCuts.empty()) requirement.minCount = std::max(requirement.minCount, 2U);
  if (most != nullptr && requirement.minCount > requirement.maxCount) {
    most->place.refuse(fmt::format("nothing can pass: at least {} objects are needed", requirement.minCount));
  }
}

}  // namespace hairtrigger
