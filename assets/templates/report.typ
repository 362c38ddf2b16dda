#set document(title: data.title)
#set text(font: data.fonts, lang: data.language, size: 9pt, fill: ink, number-width: "tabular", ligatures: false)
#set par(spacing: 0.9em, leading: 0.55em)
#set page(paper: "a4", margin: (x: 15mm, top: 15mm, bottom: 18mm), footer: context {
  set text(size: 7.5pt, fill: soft)
  [ModelReady #h(1fr) #counter(page).display("1 / 1", both: true)]
})
#show heading.where(level: 1): set text(size: 16pt)
#show heading.where(level: 2): set text(size: 13pt)
#show heading: set block(above: 1.6em, below: 0.7em)
// Korean breaks between words. Its font comes in one weight, so bold is drawn with an outline.
#show regex("\p{Hangul}+"): it => context { set text(stroke: 0.025em + text.fill) if text.weight == "bold"; it }
#show regex("[^\s]{0,9}\p{Hangul}[^\s]{0,9}"): box
// A long word, such as a fingerprint or a column name, may break anywhere instead of running off the page.
#show regex("[^\s]{20,}"): word => word.text.clusters().map(box).join()

#let chart(item) = block(breakable: false, width: 100%, {
  text(weight: "bold", item.title)
  for key in item.keys {
    let dash = if key.dashed { "dashed" } else { "solid" }
    let pen = (paint: rgb(key.colour), thickness: if key.dashed { 1pt } else { 3pt }, dash: dash)
    [ #h(5pt) #box(text(size: 7.5pt, fill: soft)[#box(line(length: 10pt, stroke: pen), baseline: -2.5pt) #key.name])]
  }
  v(-3pt)
  image(bytes(item.svg), format: "svg", width: 100%, alt: item.title)
})

// A short table stays on one page. A long one has its title in its header, which is never left alone.
#let grid-of(item) = block(above: 1.2em, breakable: item.rows.len() > 14, {
  set text(size: if item.columns.len() > 6 { 7.3pt } else { 8pt })
  table(
    columns: item.widths.map(share => share * 1fr),
    align: (x, y) => if x in item.left { left } else { right },
    fill: (x, y) => if y == 1 { rgb("#f2f4f7") } else if y - 2 in item.marked { rgb("#fcf2e3") },
    stroke: (x, y) => (bottom: 0.5pt + rule),
    inset: (x: 4pt, y: 3.5pt),
    table.header(table.cell(colspan: item.columns.len(), align: left, inset: (x: 0pt), text(size: 9pt, weight: "bold", item.title)), ..item.columns.map(name => text(weight: "bold", fill: soft, name))),
    ..item.rows.flatten().map(cell => table.cell(breakable: false, cell)),
  )
})

#let show-block(item) = {
  if item.kind == "chart" { chart(item) }
  else if item.kind == "table" { grid-of(item) }
  else if item.kind == "lead" { block(sticky: true, text(size: 10.5pt, item.text)) }
  else { block(text(fill: soft, item.text)) }
}

#let matrix(item) = {
  text(weight: "bold")[#words.matrix]
  let cell(at) = {
    let entry = item.cells.at(at)
    let shade = if at in (0, 3) { hue("main") } else { hue("bad") }
    grid.cell(fill: shade.lighten(94% - float(entry.shade) * 34%))[#entry.name \ #text(size: 14pt, weight: "bold", entry.count) \ #entry.share]
  }
  let side(at) = text(size: 8pt, fill: soft)[#words.actual \ #item.classes.at(at).clusters().slice(0, calc.min(36, item.classes.at(at).clusters().len())).join()]
  grid(
    columns: (0.7fr, 1fr, 1fr), rows: (auto, 56pt, 56pt), gutter: 3pt, align: center + horizon,
    [], text(size: 8pt, fill: soft)[#words.not_flagged], text(size: 8pt, fill: soft)[#words.flagged],
    side(0), cell(0), cell(1), side(1), cell(2), cell(3),
  )
}

#let show-section(section) = {
  heading(level: 2, section.title)
  for row in section.rows {
    if row.at(0).at("half", default: false) {
      block(above: 1.2em, breakable: false, grid(columns: (1fr, 1fr), gutter: 14pt, ..row.map(chart)))
    } else { show-block(row.at(0)) }
  }
}

// The brief is scaled to page one; only one that would become too small to read runs on.
#layout(room => {
  let fits(factor) = measure(block(width: room.width / factor, brief)).height * factor <= room.height
  let factor = (1.1, 1.0, 0.93, 0.86, 0.79, 0.72, 0.65, 0.58, 0.52).find(fits)
  if factor == none or factor == 1.0 { brief } else {
    scale(factor * 100%, reflow: true, block(width: room.width / factor, brief))
  }
})
#pagebreak(weak: true)

#heading(words.evidence)
#text(fill: soft, data.byline)
#list(..data.sentences)
#block(above: 1.2em, grid(columns: (1fr,) * 3, inset: 7pt, stroke: 0.5pt + rule, ..data.cards.map(card => [
  #text(fill: soft, weight: "bold", card.name) \
  #text(size: 15pt, weight: "bold", card.value) #part(card, "unit") #h(3pt) #box(text(size: 8pt, fill: soft, part(card, "range"))) \
  #text(size: 8pt)[#card.sentence \ #text(fill: soft, part(card, "baseline"))]
])))
#let pictures = (if data.matrix != none { (block(breakable: false, matrix(data.matrix)),) } else { () }) + data.charts.map(chart)
#block(above: 1.2em, grid(columns: (1fr, 1fr), gutter: 14pt, ..pictures))
#data.sections.map(show-section).join()

#pagebreak(weak: true)
#heading(words.appendix)
#data.appendix.map(show-section).join()
