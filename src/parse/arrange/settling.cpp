// What is decided once every part is in: the part of a share, the sides of a difference, the scope of a
// filter.
#include "base/text.h"
#include "parse/arrange/arranger.h"

namespace fundqa::parse {

void Arranger::move_to_part(std::size_t at) {
  request_.part.push_back(request_.filters.at(at));
  request_.filters.erase(request_.filters.begin() + static_cast<std::ptrdiff_t>(at));
}

bool Arranger::is_period(const Meaning& filter) {
  return is_time_filter(filter[0]) && !filter[0][1].is("DATE");
}

// With no verb to part them, the filters before the share are its part, or else the last one is.
void Arranger::find_part() {
  const std::vector<Meaning>& filters = request_.filters;
  // Each series is a whole by itself.
  const auto is_of_whole = [&](const Meaning& filter) {
    const Referent* name =
        filter[0].is("is") && filter[0][0].is("NAME") ? &filter[0][0].mention->referents.at(0) : nullptr;
    return is_period(filter) ||
           (name != nullptr && name->field->name == name->dataset->series && request_.head.is("GRAIN"));
  };
  // In "Alder % outside Japan", the fund is the whole.
  const bool denies =
      share_[0].is("bare") && filters.size() > filters_before_share_ && filters.back()[0].is("not");
  for (std::size_t at = denies ? 0 : filters_before_share_; at-- > 0;) {
    if (!is_of_whole(filters.at(at))) move_to_part(at);
  }
  for (std::size_t at = filters.size(); at-- > 0 && request_.part.empty();) {
    if (!is_of_whole(filters.at(at))) move_to_part(at);
  }
}

// The part is what follows the verb; or what stands before "share of"; or else the last filter.
void Arranger::settle_share() {
  std::vector<Meaning>& filters = request_.filters;
  if (request_.ask == "whether" && request_.has("all") && !filters.empty()) move_to_part(filters.size() - 1);
  if (!request_.has("share")) return;
  // "The top 10" of a fund are its holdings.
  if (request_.has("ranked_part") && request_.rankings.size() == 1 &&
      !request_.rankings.at(0)[Request::noun].given() && request_.rankings.at(0)[Request::count].given())
    request_.rankings.at(0).set(Request::noun, {"item"});

  if (request_.has("ranked_part") || !std::ranges::all_of(request_.part, is_period)) {
    std::ranges::copy_if(request_.part, std::back_inserter(filters), is_period);
    std::erase_if(request_.part, is_period);
  }
  if (!request_.part.empty() || request_.has("ranked_part") || points_at_part_) return;
  // "What percent of Acme do we own" has Acme for the whole.
  require(!has_own_subject_);
  if (share_[0].is("chance") && filters.size() > filters_before_share_)
    return move_to_part(filters_before_share_);
  find_part();
}

// "How much more did A make than B": the last filter is held against the first of its kind.
void Arranger::settle_difference() {
  std::vector<Meaning>& filters = request_.filters;
  if (request_.ask == "how_much" && !filters.empty() && filters.front()[0].is("is")) restate_beating();
  if (filters_before_than_ == 0) return;
  const bool is_less = request_.marks.erase("less") > 0;
  const bool is_ratio = request_.marks.erase("times") > 0;
  request_.marks.erase("more");
  // "The weight of A than the weight of B" names one figure twice.
  if (request_.outputs.size() == 2 && request_.outputs.at(0)[0].text() == request_.outputs.at(1)[0].text())
    request_.outputs.pop_back();
  require(filters.size() > filters_before_than_ && request_.outputs.size() <= 1 &&
          !request_.asks_for_label());
  const Meaning second = filters.at(filters_before_than_)[0];
  filters.erase(filters.begin() + static_cast<std::ptrdiff_t>(filters_before_than_));
  const auto is_like = [&](const Meaning& filter) {
    const Meaning* own = filter[0].find("NAME");
    const Meaning* other = second.find("NAME");
    return filter[0].name == second.name && filter[0].find("CONDITION") == nullptr &&
           (own == nullptr || other == nullptr ||
            std::ranges::count(own->mention->referents, other->mention->referents.at(0).field,
                               &Referent::field) > 0);
  };
  require(second.is_any({"is", "during"}) && std::ranges::count_if(filters, is_like) == 1);
  const auto first = std::ranges::find_if(filters, is_like);
  const Meaning pair{
      "versus", is_less ? std::vector{second[0], (*first)[0][0]} : std::vector{(*first)[0][0], second[0]}};
  *first = about({second.name, {pair}});
  const Meaning figure = request_.outputs.empty() ? Meaning{"either"} : request_.outputs.at(0)[0];
  request_.outputs = {about({"sides", {{is_ratio ? "/" : "-"}, figure, {"in_order"}}})};
  request_.head = none;
  request_.lists_head = false;
  std::erase_if(request_.related, is_rows);
}

// "By how much did A beat B"
void Arranger::restate_beating() {
  const auto beats = std::ranges::find_if(request_.filters, [](const Meaning& filter) {
    return filter[0].is("test") && filter[0][1][1].is("figure_of") && filter[0][1][1][0].is("NAME");
  });
  if (beats == request_.filters.end() || !request_.outputs.empty()) return;
  const Meaning test = (*beats)[0];
  request_.marks.insert(test[1][0].is("<") ? "less" : "more");
  request_.outputs = {about(test[0])};
  *beats = about({"is", {test[1][1][0]}});
  filters_before_than_ = static_cast<std::size_t>(beats - request_.filters.begin());
}

// Takes the filters off a figure, where that leaves the same figure.
void Arranger::hoist(Meaning& figure, const Meaning& noun) {
  if (figure.is("count") && figure[0].given()) {
    const bool distinct = figure[0].find("distinct") != nullptr;
    const bool was_marked = request_.has("distinct");
    figure.set(0, unwrap(Meaning(figure[0])));
    if (distinct) figure.set(0, {"distinct", {figure[0]}});
    if (!was_marked) request_.marks.erase("distinct");
  } else if (figure.is("where")) {
    add_filter(figure[1], noun);
    figure = Meaning(figure[0]);
    hoist(figure, noun);
  } else if (figure.is_any({"apply", "sides"}) && figure.args.size() > 1) {
    hoist(figure.args.at(1), noun);
  } else if (figure.is_any({"per", "change", "running", "falling"})) {
    hoist(figure.args.at(0), noun);
  }
}

// A filter before the only figure, or before the first of several, is one of the whole question.
void Arranger::hoist_filters() {
  in_part_ = false;
  name_ = none;
  std::set<std::string> own_filters;
  std::size_t filtered = 0;
  for (const Meaning& output : request_.outputs) {
    const Meaning* found = output[0].find([](const Meaning& part) { return part.is_any({"where", "with"}); });
    if (found != nullptr) own_filters.insert((*found)[1].text());
    filtered += found != nullptr ? 1 : 0;
  }
  const auto first =
      std::ranges::find_if(request_.outputs, [](const Meaning& output) { return !is_label(output[0]); });
  const auto is_filtered = [](const Meaning& part) { return part.is_any({"where", "with"}); };
  if (own_filters.size() == 1 && first != request_.outputs.end() &&
      (*first)[0].find(is_filtered) != nullptr) {
    const std::size_t before = request_.filters.size();
    for (Meaning& output : request_.outputs) {
      if (filtered > 1) request_.filters.resize(std::min(before, request_.filters.size()));
      hoist(output.args.at(0), output[1]);
    }
  }
  for (Meaning& option : request_.options) {
    if (option.is("basis") && (!request_.rankings.empty() || request_.has("same")))
      hoist(option.args.at(0), none);
  }
  for (Meaning& ranking : request_.rankings) hoist(ranking.args.at(Request::figure), none);
  for (Meaning& output : request_.outputs) {
    if (!output[1].given() && !output[0].is("count") && !is_label(request_.head))
      output.set(1, request_.head);
  }
}

}  // namespace fundqa::parse
