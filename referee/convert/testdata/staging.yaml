# Each finding reproduces on the staging site with its bugs, and passes on the sound one, unless its title starts with "blocked".
- title: test_id, past an overlay and a blocked host
  steps: [goto /, click testid=add]
  condition: out == "1 item" && title == "Staging"
- title: a step inside the overlay
  steps: [goto /, click text=Refuse]
  condition: out == "refused"
- title: position and optional
  steps:
    - goto /
    - {action: click, selector: "#tour", optional: true}
    - {action: click, selector: "#stars", position: {x: 225, y: 5}, optional: true}
  condition: out == "5"
- title: a file chooser
  steps: [goto /, {action: upload, selector: text=Attach, files: [{name: a.csv, content: AAAA}]}]
  condition: out == "a.csv"
- title: a drag that must be held
  steps: [goto /, {action: drag, selector: "#card", to: "#done"}]
  condition: out == "moved"
- title: dialogs
  steps: [goto /, click text=Delete]
  condition: dialogs.exists(d, d.type == "confirm" && d.message == "Delete one?")
- title: downloads
  steps: [goto /, click text=Report]
  condition: downloads.exists(d, d.name == "report.csv" && d.size == 6)
- title: notices
  steps: [goto /, click text=Save]
  condition: notices == ["Saved"]
- title: appeared
  steps: [goto /, click text=Save]
  observe: {saved: {selector: text=Saved, as: appeared}, failed: {selector: text=Failed, as: appeared}}
  condition: saved && !failed
- title: an observation hides a variable
  steps: [goto /, click testid=add]
  observe: {step_ms: {selector: "#out", as: number}, dialogs: {selector: "#out", as: text}}
  condition: step_ms == 1 && dialogs == "1 item"
- title: failed_requests
  steps: [goto /, click text=Sync]
  condition: size(failed_requests) == 0
- title: the body of a fetch
  steps: [goto /, click text=Stock]
  condition: requests.exists(r, r.body.contains("rakes\":7"))
- title: a request step, with the cookies of a login by request
  setup: {account: seller}
  steps: [{action: request, method: PUT, url: /stock, headers: {X-Till: "3"}, body: {rakes: 1}}, goto /]
  condition: 'requests.exists(r, r.method == "PUT" && r.body.endsWith("\"rakes\":7} seller 3 application/json {\"rakes\":1}"))'
- title: ignore_errors
  steps: [goto /, click text=Throw]
  rule: no-js-error
- title: the clock
  setup: {time: "2041-05-06T07:08:09Z"}
  steps: [goto /, click text=Year]
  condition: out == "2041"
- title: enabled, checked, and a restyled box
  steps: [goto /, check label=Agree]
  observe: {pay: {selector: "#pay", as: enabled}, gift: {selector: "#gift", as: checked}}
  condition: pay && gift
- title: box
  steps: [goto /]
  observe: {pay: {selector: "#pay", as: box}}
  condition: pay.width == 80 && pay.y > 0
- title: as a person reads
  steps: [goto /]
  observe: {prices: {selector: ol i, as: numbers}, unit: {selector: .unit, as: text}}
  condition: prices == [0.75, 3.5] && unit == "Net weight"
- title: fresh, a second account and cleanup
  setup: {account: buyer}
  fresh: {name: word, n: number}
  steps:
    - goto /
    - account seller
    - goto /
    - fill [name=name] "{{name}}-{{n}}"
    - click text=Create
    - account buyer
    - click text=Refresh
  cleanup: [{action: request, method: DELETE, url: "/list?name={{name}}-{{n}}"}]
  observe: {mine: {selector: "text={{name}}-{{n}} by seller", as: visible}}
  condition: mine && out.contains(name) && n > 0 && who == "Signed in as buyer"
- title: a stored session with IndexedDB
  setup: {account: stored}
  steps: [goto /]
  condition: who == "Signed in as kim"
- title: a 500 that the rule is about
  steps: [goto /search]
  rule: no-server-error
- title: a download that answers 500
  steps: [goto /, click text=Export]
  rule: no-server-error
- title: blocked by a 500 that the rule is not about
  steps: [goto /broken]
  rule: no-js-error
- title: blocked by a refusal
  steps: [goto /forbidden]
  condition: title == ""
- title: blocked by a failed signed_in
  setup: {account: stranger}
  steps: [goto /]
  rule: no-js-error
- title: blocked by a login form
  setup: {account: expired}
  steps: [goto /orders]
  rule: no-js-error
