# Each title starts with the result that a replay and the exported test must both have on site/.
- title: held numbers as people write them
  steps: [goto /]
  observe:
    all: {selector: "#numbers li", as: numbers}
    shown: {selector: "#numbers >> li", as: count}
    words: {selector: "#shout", as: text}
    cents: {selector: "#shout", as: number, attribute: data-cents}
    gone: {selector: ".none >> b", as: visible}
  condition: >
    all == [1299, 1299, 1299, 1299, 129999, -5, -3.5, 1.299, 1299, 1299, 0.99, 7, 42, 15, 8]
    && shown == 15 && words == "QUIET WORDS" && cents / 100 == 12.5 && !gone && title == "Fixture" && status == 200
- title: blocked by a text with two numbers
  steps: [goto /]
  observe: {count: {selector: "#range", as: number}}
  condition: count > 0
- title: blocked by a page that is not there
  steps: [goto /missing]
  rule: no-js-error
- title: reproduced errors that come late
  steps: [goto /, "click #late"]
  condition: 'js_errors != ["TypeError: later"] || console_errors != ["late"]'
- title: held every kind of step
  setup: {viewport: {width: 900, height: 900}, network: fast-4g}
  steps:
    - goto /
    - click role=button[name="Save"]
    - click text="Cart"
    - type label=Name "m"
    - press esc
    - check label=Agree
    - "click #size"
    - select "Large"
    - 'fill #size "s"'
    - 'select #colour "Green"'
    - {action: dialog, accept: true, value: Kim}
    - "click #ask"
    - {action: upload, selector: "#photo", files: [{name: a.png, content: AAAA}]}
    - "click #pay >> text=Pay"
    - observe paid
    - observe notes
    - observe name
    - {action: resize, width: 500, height: 400}
    - {action: scroll, x: 0, y: 50}
    - 'wait_for #colours "hidden"'
    - "click #more"
    - tab 1
  observe:
    paid: {selector: "iframe >> nth=0 >> button", as: number}
    notes: {selector: "#notes", as: text}
    name: {selector: "#name", as: value}
  condition: paid == 7 && name == "Sam" && notes == "saved;cart;escaped;agreed;l;s;green;Kim;a.png image/png;" && url.endsWith("?second") && status == 200
- title: "held text that looks like code: '); throw 1; // `${process.exit(3)}` */"
  steps:
    - goto /
    - {action: fill, selector: "#name", value: "');\\ ${1} `\u2028 </script>"}
  observe: {page: {selector: "#name", as: value}}
  condition: page == "');\\ ${1} `\u2028 </script>"
- title: held what fades in on scrolling, and not what stays transparent
  steps: [goto /scrolling.html]
  observe: {offers: {selector: .offer, as: texts}}
  condition: offers == ["Rake", "Hose"]
