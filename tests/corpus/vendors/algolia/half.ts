import { advancedPersonalizationClient } from "@algolia/advanced-personalization";
import { algoliasearch } from "algoliasearch";
import { defineHalf } from "sdk-parity";
import notes from "./typescript.json" with { type: "json" };

export default defineHalf({
  unsupported: notes.unsupported,
  client({ base_url, app_id, api_key }) {
    const [protocol, url] = base_url.split("://");
    const hosts = [{ url, protocol, accept: "readWrite" } as const];
    const search = () => algoliasearch(app_id, api_key, { hosts });
    const regional = { region: "us", options: { hosts } } as const;
    return {
      search,
      abtesting: () => search().initAbtesting(regional),
      abtestingV3: () => search().initAbtestingV3(regional),
      advancedPersonalization: () => advancedPersonalizationClient(app_id, api_key, "us", { hosts }),
      analytics: () => search().initAnalytics(regional),
      insights: () => search().initInsights(regional),
      monitoring: () => search().initMonitoring(regional),
      personalization: () => search().initPersonalization(regional),
      querySuggestions: () => search().initQuerySuggestions(regional),
    };
  },
});
