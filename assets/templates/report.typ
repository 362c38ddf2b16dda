#let data = json(bytes(sys.inputs.report))
#let soft = rgb("#566070")
#let rule = rgb("#dde1e7")

#set document(title: data.title)
#set text(font: data.font, size: 9pt, fill: rgb("#1b2430"), number-width: "tabular", ligatures: false)
#set par(spacing: 0.9em, leading: 0.55em)
#set page(paper: "a4", margin: (x: 15mm, top: 15mm, bottom: 18mm), footer: context {
  set text(size: 7.5pt, fill: soft)
  [ModelReady #h(1fr) #counter(page).display("1 / 1", both: true)]
})
#show heading: set text(size: 13pt)
#show heading: set block(above: 1.6em, below: 0.7em)
// A long word, such as a fingerprint or a column name, may break anywhere instead of running off the page.
#show regex("[^\s]{20,}"): word => word.text.clusters().map(box).join()

#let caption(body) = block(sticky: true, below: 0.5em, above: 1.2em, text(weight: "bold", body))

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

#let grid-of(item) = {
  caption(item.title)
  set text(size: if item.columns.len() > 6 { 7.3pt } else { 8pt })
  table(
    columns: item.widths.map(share => share * 1fr),
    align: (x, y) => if x in item.left { left } else { right },
    fill: (x, y) => if y == 0 { rgb("#f2f4f7") } else if y - 1 in item.marked { rgb("#fcf2e3") },
    stroke: (x, y) => (bottom: 0.5pt + rule),
    inset: (x: 4pt, y: 3.5pt),
    table.header(..item.columns.map(name => text(weight: "bold", fill: soft, name))),
    ..item.rows.flatten().map(cell => table.cell(breakable: false, cell)),
  )
}

#let show-block(item) = {
  if item.kind == "chart" { chart(item) }
  else if item.kind == "table" { grid-of(item) }
  else if item.kind == "lead" { block(sticky: true, text(size: 10.5pt, item.text)) }
  else { block(text(fill: soft, item.text)) }
}

#let matrix(item) = {
  text(weight: "bold")[Confusion matrix]
  let cell(at) = {
    let entry = item.cells.at(at)
    let hue = if at in (0, 3) { rgb("#2f7fd1") } else { rgb("#d55e00") }
    grid.cell(fill: hue.lighten(94% - float(entry.shade) * 34%))[#entry.name \ #text(size: 14pt, weight: "bold", entry.count) \ #entry.share]
  }
  let side(at) = text(size: 8pt, fill: soft)[Actual \ #item.classes.at(at).clusters().slice(0, calc.min(36, item.classes.at(at).clusters().len())).join()]
  grid(
    columns: (0.7fr, 1fr, 1fr), rows: (auto, 56pt, 56pt), gutter: 3pt, align: center + horizon,
    [], text(size: 8pt, fill: soft)[Not flagged], text(size: 8pt, fill: soft)[Flagged],
    side(0), cell(0), cell(1), side(1), cell(2), cell(3),
  )
}

#let summary = {
  text(size: 18pt, weight: "bold", data.title)
  block(above: 0.8em, text(fill: soft, data.byline))
  if data.warnings != "" {
    block(width: 100%, inset: 10pt, stroke: 1.5pt + rgb("#d55e00"), text(size: 12pt, weight: "bold", data.warnings))
  }
  block(width: 100%, inset: 10pt, fill: rgb(data.tone).lighten(88%), stroke: (left: 4pt + rgb(data.tone)), {
    text(size: 15pt, weight: "bold", data.verdict)
    block(above: 0.8em, text(size: 10.5pt, data.reason))
    for risk in data.risks { block(above: 0.8em, text(size: 10pt)[#text(weight: "bold", fill: rgb("#8a4b00"))[Risk.] #risk]) }
  })
  block(text(size: 10pt, data.summary))
  if data.targets != none { grid-of(data.targets) }
  block(above: 1.2em, grid(columns: (1fr,) * 3, inset: 7pt, stroke: 0.5pt + rule, ..data.cards.map(card => [
    #text(fill: soft, weight: "bold", card.name) \
    #text(size: 15pt, weight: "bold", card.value) #card.unit #h(3pt) #box(text(size: 8pt, fill: soft, card.range)) \
    #text(size: 8pt)[#card.sentence \ #text(fill: soft, card.baseline)]
  ])))
  let pictures = data.charts.map(chart)
  if data.matrix != none { pictures.insert(0, matrix(data.matrix)) }
  block(above: 1.2em, grid(columns: (1fr, 1fr), gutter: 14pt, ..pictures))
  if data.cautions.len() > 0 { caption[Cautions]; list(..data.cautions) }
  if data.recommendation != "" { caption[The analyst recommends]; data.recommendation }
  if data.sign_offs.len() > 0 { caption[Sign-offs]; list(..data.sign_offs) }
}

// The summary shrinks a little to stay on page one; only one that would become too small to read runs on.
#layout(room => {
  let fits(factor) = measure(block(width: room.width / factor, summary)).height * factor <= room.height
  let factor = (1.0, 0.93, 0.86, 0.79, 0.72).find(fits)
  if factor == none or factor == 1.0 { summary } else {
    scale(factor * 100%, reflow: true, block(width: room.width / factor, summary))
  }
})
#pagebreak(weak: true)

#for section in data.sections {
  heading(section.title)
  for row in section.rows {
    if row.at(0).at("half", default: false) {
      block(above: 1.2em, grid(columns: (1fr, 1fr), gutter: 14pt, ..row.map(chart)))
    } else { show-block(row.at(0)) }
  }
}
