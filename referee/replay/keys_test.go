package replay_test

import (
	"strings"
	"testing"
)

// codeBoxes is a one-time code whose boxes run a script on input, with `next` as the box after.
func codeBoxes(attributes, onInput string) string {
	return strings.Repeat(`<input `+attributes+`>`, 4) + `<script>const boxes = [...document.querySelectorAll('input')];
		boxes.forEach((box, i) => box.oninput = () => { const next = boxes[i + 1]; ` + onInput + `; say(boxes.map(b => b.value)) })</script>`
}

func TestKeysComeAfterTheFocusHasSettled(t *testing.T) {
	mask := func(onFocus string) string {
		return `<input value="__-__"><script>const field = $('input'), gap = () => field.setSelectionRange(0, 0);
			field.onfocus = () => { ` + onFocus + ` };
			field.onbeforeinput = e => { e.preventDefault(); let at = field.selectionStart; const text = [...field.value];
				for (const digit of e.data) { if (text[at] == '-') at++; if (at < 5) text[at++] = digit }
				say(field.value = text.join('')); field.setSelectionRange(at, at) }</script>`
	}
	const sections = `<p><span contenteditable role="spinbutton">01</span>/<span contenteditable role="spinbutton">02</span>
		<input value="01/02" style="width:1px;opacity:0" onfocus="$('span').focus()"></p><script>
		onbeforeinput = e => { e.preventDefault(); const part = e.target; if (!/\d/.test(e.data)) return;
			part.textContent = (part.typed = (part.typed ?? '') + e.data);
			say($('input').value = [...document.querySelectorAll('span')].map(span => span.textContent).join('/'));
			if (part.typed.length == 2) setTimeout(() => part.nextElementSibling.matches('span') && part.nextElementSibling.focus()) }</script>`
	typeCode, fillCode := []string{`type input >> nth=0 "4815"`}, []string{`fill input >> nth=0 "4815"`}
	playScenes(t, map[string]scene{
		"a mask that moves the caret later":   {body: mask(`setTimeout(gap, 150)`), steps: []string{`type input "4815"`}, says: "48-15"},
		"a mask that moves the caret at once": {body: mask(`gap()`), steps: []string{`type input "4815"`}, says: "48-15"},
		"a fill replaces though the caret was moved": {
			body:  `<input value="old" onfocus="setTimeout(() => this.setSelectionRange(1, 1), 30)" oninput="say(this.value)">`,
			steps: []string{`fill input "new"`}, says: "new",
		},
		"a field that is replaced on focus": {
			body:  `<input onfocus="setTimeout(() => this.outerHTML = '<input oninput=say(this.value)>', 30)">`,
			steps: []string{`fill input "new"`}, says: "new",
		},
		"a field that is replaced at each key": {
			body: `<p id="box"><input></p><script>oninput = e => { const {value} = e.target; $('#box').innerHTML = '<input>';
				$('input').focus(); say($('input').value = value) }</script>`,
			steps: []string{`type input "rake"`}, says: "rake",
		},
		"a field that takes one key at a time": {
			body:  `<input onbeforeinput="return event.data.length == 1" oninput="say(this.value)">`,
			steps: []string{`fill input "rake"`}, says: "rake",
		},
		"a code typed":               {body: codeBoxes(`maxlength="1"`, `setTimeout(() => next?.focus(), 250)`), steps: typeCode, says: "4,8,1,5"},
		"a code with no maxlength":   {body: codeBoxes(``, `requestAnimationFrame(() => next?.focus())`), steps: typeCode, says: "4,8,1,5"},
		"a code filled":              {body: codeBoxes(`maxlength="1"`, `next?.focus()`), steps: fillCode, says: "4,8,1,5"},
		"a code that the page deals": {body: codeBoxes(``, `[...box.value].forEach((digit, n) => boxes[n].value = digit); boxes[3].focus()`), steps: fillCode, says: "4,8,1,5"},
		"a date in sections":         {body: sections, steps: []string{`fill input "11/12"`}, says: "11/12"},
		"focus that is taken once": {
			body:  `<input id="a" oninput="say(this.value)"><input id="b"><script>$('#a').addEventListener('focus', () => setTimeout(() => $('#b').focus(), 20), {once: true})</script>`,
			steps: []string{`fill #a "rake"`}, says: "rake",
		},
		"in a frame that runs no scripts": {
			body:  `<iframe sandbox="allow-same-origin" srcdoc="<input>"></iframe><button onclick="say(frames[0].document.querySelector('input').value)">Read</button>`,
			steps: []string{`fill iframe >> input "ra"`, `type iframe >> input "ke"`, "click button"}, says: "rake",
		},
		"enter takes the focus away": {
			body:  `<form onsubmit="say($('input').value); this.remove(); return false"><input></form>`,
			steps: []string{`type input "rake\n"`}, says: "rake",
		},
		"a field that empties itself is judged": {
			body:  `<input oninput="this.value = ''; this.blur(); say('emptied')">`,
			steps: []string{`fill input "rake"`}, says: "emptied",
		},
		"a field that refuses letters is judged": {
			body:  `<input onkeydown="return /\d/.test(event.key)" onkeyup="say('[' + this.value + ']')">`,
			steps: []string{`type input "ab"`}, says: "[]",
		},

		"focus that is always taken": {
			body:  `<input id="a" onfocus="setTimeout(() => $('#b').focus(), 20)"><input id="b">`,
			steps: []string{"{action: fill, selector: '#a', value: rake, timeout_ms: 300}"}, blocks: `lost the focus to <input id="b"> before any text`,
		},
		"focus that leaves as the text comes": {
			body:  `<input id="a" onbeforeinput="$('#b').focus(); return false"><input id="b">`,
			steps: []string{`fill #a "rake"`}, blocks: `lost the focus to <input id="b"> before the text had arrived`,
		},
		"focus that is lost after a key": {body: `<input oninput="this.blur()">`, steps: []string{`type input "rake"`}, blocks: "lost the focus before the text had arrived"},
		"focus that another field takes": {
			body:  `<input id="a" oninput="$('#b').focus()"><input id="b">`,
			steps: []string{`type #a "rake"`}, blocks: "before the text had arrived",
		},
		"sections that make something else of it": {body: sections, steps: []string{`fill input "1/2"`}, blocks: `holds "12/02"`},
	})
}

// An imported recording selects all and types, whatever the control turns out to be.
func TestTypingOverAValue(t *testing.T) {
	over := func(value string) []string {
		return []string{"click #it", `press #it "Control+A"`, `type #it "` + value + `"`}
	}
	playScenes(t, map[string]scene{
		"text":     {body: `<input id="it" value="Leeds" onkeyup="say(this.value)">`, steps: over("York"), says: "York"},
		"a date":   {body: `<input id="it" type="date" onchange="say(this.value)">`, steps: over("2031-03-04"), says: "2031-03-04"},
		"a slider": {body: `<input id="it" type="range" onchange="say(this.value)">`, steps: over("80"), says: "80"},
		"a box":    {body: `<input id="it" type="checkbox" onchange="say(this.checked)">`, steps: over("on"), says: "true"},
		"a mask with a fixed start": {
			body:  `<input id="it" value="+7 (900" oninput="say(this.value = '+7 (' + this.value.replace(/^\+7 \(|\D/g, ''))">`,
			steps: over("+7 (712"), says: "+7 (712",
		},
		"a separator is typed though the mask has added it": {
			body:  `<input id="it" oninput="say(this.value += this.value.length == 2 ? '/' : '')">`,
			steps: over("12/31"), says: "12//31",
		},
		"a select": {
			body:  `<select id="it"><option>Small<option value="xl">Large</select><button onclick="say($('#it').value + getSelection())">Save</button>`,
			steps: append(over("xl"), "click button"), says: "xl",
		},
		"keys in a date still work": {body: `<input type="date" onchange="say(this.value)">`, steps: []string{`type input "03042031"`}, says: "2031-03-04"},

		"a box that nothing has worked": {body: `<input type="checkbox">`, steps: []string{`type input "on"`}, blocks: "use check or uncheck"},
		"a file field":                  {body: `<input type="file">`, steps: []string{`type input "list.csv"`}, blocks: "use upload"},
	})
}
