// Improves on Sphinx's search: a title comes first, and British and American spellings are alike.
"use strict";

{
  const HAN = /\p{sc=Han}/u;
  const SPELLINGS = [
    [/our/, "or"],
    [/or(?=s?$|ing|hood)/, "our"],
    [/([iy])s(?=e|ing|ation)/, "$1z"],
    [/([iy])z(?=e|ing|ation)/, "$1s"],
    [/ter(?=s?$)/, "tre"],
  ];
  const stem = (word) => new Stemmer().stemWord(word.toLowerCase());
  const indexed = (word) => [Search._index.terms, Search._index.titleterms].some((terms) => Object.hasOwn(terms, stem(word)));
  const respelt = (word) => [word, ...SPELLINGS.map((rule) => word.replace(...rule))].find(indexed) ?? word;

  // Numbers such as 3.2, stems, and single Chinese characters, since Chinese has no spaces.
  const words = (text) =>
    new Set(
      (text.toLowerCase().match(/\d+(\.\d+)?|\p{sc=Han}|((?!\p{sc=Han})\p{L})+/gu) ?? [])
        .filter((word) => !stopwords.has(word) && word != "的")
        .map(stem),
    );

  // The titles, headings and index entries that have every word of the query, the closest last.
  function named(query) {
    const { alltitles, indexentries, docnames, titles, filenames } = Search._index;
    const wanted = [...words(query)];
    const found = [];
    for (const [name, places] of [...Object.entries(alltitles), ...Object.entries(indexentries)]) {
      // A label, such as "Theorem 2" in "Theorem 2: the cost", is a name by itself.
      const forms = [name, name.replace(/^\d+\. /, ""), name.match(/^\D+\d+(\.\d+)?/)?.[0] ?? name].map(words);
      const sizes = forms.filter((has) => wanted.every((word) => has.has(word))).map((has) => has.size);
      const share = wanted.length / Math.min(...sizes);
      if (share < 0.3) continue;
      for (const [file, id] of places) {
        if (docnames[file].endsWith("revision") && id) continue; // it repeats the lessons' titles
        const page = titles[file] == name || !id;
        const title = page || !Object.hasOwn(alltitles, name) ? titles[file] : `${titles[file]} > ${name}`;
        // Among equals a page comes before a section, a lesson before the manual, and then the earliest.
        const score = share + 0.3 * page + 0.01 * docnames[file].startsWith("notebooks/") - file / 1e5;
        found.push([docnames[file], title, page ? "" : `#${id}`, null, score, filenames[file], "title"]);
      }
    }
    return found.sort((one, other) => one[4] - other[4]);
  }

  const { _parseQuery: parse, _performSearch: perform } = Search;
  Search._parseQuery = (query) => parse(query.replace(/[a-z]{5,}/gi, respelt));
  Search._performSearch = (query, terms, ...others) => {
    let results = perform(query, terms, ...others);
    if (!results.length) {
      // Two Chinese words side by side make a pair of characters that no page need have.
      const singles = [...terms].flatMap((term) => (HAN.test(term) ? [...term] : term));
      results = perform(query, new Set(singles), ...others);
    }
    const all = query.startsWith("pk.") ? results : [...results, ...named(query)];
    const place = ([page, , anchor]) => page + anchor;
    return all.filter((result, at) => all.findLastIndex((other) => place(other) == place(result)) == at);
  };
}
