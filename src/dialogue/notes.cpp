#include "dialogue/notes.h"

#include "base/json.h"

namespace fundqa {
namespace {

using parse::Meaning;
using parse::Request;

constexpr std::string_view notes_mark = "request:";
constexpr std::array request_lists = {&Request::outputs, &Request::filters, &Request::part,
                                      &Request::related, &Request::splits,  &Request::rankings,
                                      &Request::sorts,   &Request::options};

Json mention_json(const Mention& mention) {
  Json referents = Json::array();
  for (const Referent& referent : mention.referents) {
    referents.push_back({referent.dataset->name, referent.field != nullptr ? referent.field->name : "",
                         referent.condition != nullptr ? referent.condition->name : "", referent.values,
                         referent.cost, referent.partial, referent.ambiguous, referent.others});
  }
  return {mention.text,       mention.plural, mention.value, mention.period ? mention.period->text() : "",
          mention.lacks_year, referents};
}

// [name, mention or null, arguments...]
Json meaning_json(const Meaning& meaning) {
  Json json = Json::array({meaning.name, meaning.mention ? mention_json(*meaning.mention) : Json()});
  for (const Meaning& argument : meaning.args) json.push_back(meaning_json(argument));
  return json;
}

MentionPtr mention_from(const std::string& sort, const Json& json, const Catalog& catalog) {
  Mention mention{.sort = sort,
                  .text = json.at(0),
                  .plural = json.at(1),
                  .value = json.at(2),
                  .period = Period::parse(json.at(3).get<std::string>()),
                  .lacks_year = json.at(4)};
  for (const Json& stored : json.at(5)) {
    const Dataset* dataset = catalog.find(stored.at(0).get<std::string>());
    if (dataset == nullptr) continue;
    const std::string field = stored.at(1);
    const std::string condition = stored.at(2);
    const Referent referent{dataset,      dataset->field(field), dataset->condition(condition),
                            stored.at(3), stored.at(4),          stored.at(5),
                            stored.at(6), stored.at(7)};
    if (field.empty() == (referent.field == nullptr) && condition.empty() == (referent.condition == nullptr))
      mention.referents.push_back(referent);
  }
  parse::require(mention.referents.empty() == json.at(5).empty());
  return std::make_shared<const Mention>(std::move(mention));
}

Meaning meaning_from(const Json& json, const Catalog& catalog) {
  Meaning meaning{json.at(0)};
  if (!json.at(1).is_null()) meaning.mention = mention_from(meaning.name, json.at(1), catalog);
  for (std::size_t at = 2; at < json.size(); ++at) meaning.args.push_back(meaning_from(json[at], catalog));
  return meaning;
}

}  // namespace

std::string notes_of(const Request& request) {
  Json json = Json::array(
      {request.ask, meaning_json(request.head), request.lists_head, request.marks, request.has_verb});
  for (const auto list : request_lists) {
    json.push_back(Json::array());
    for (const Meaning& meaning : request.*list) json.back().push_back(meaning_json(meaning));
  }
  return std::string(notes_mark) + json_text(json);
}

std::optional<Request> request_in(const std::string& notes, const Catalog& catalog) {
  if (!notes.starts_with(notes_mark)) return std::nullopt;
  try {
    const Json json = Json::parse(notes.substr(notes_mark.size()));
    Request request{.ask = json.at(0),
                    .head = meaning_from(json.at(1), catalog),
                    .lists_head = json.at(2),
                    .marks = json.at(3),
                    .has_verb = json.at(4)};
    std::size_t at = 5;
    for (const auto list : request_lists) {
      for (const Json& meaning : json.at(at++)) (request.*list).push_back(meaning_from(meaning, catalog));
    }
    return request;
  } catch (const parse::Misfit&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace fundqa
