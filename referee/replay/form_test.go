package replay_test

import "testing"

func TestFormSteps(t *testing.T) {
	const sort = `<select onchange="say(this.value)"><option>Featured<option value="up">Lowest price<option value="Featured2" disabled>Rated</select>`
	const listbox = `<button id="sort" aria-haspopup="listbox" aria-expanded="false">Sort</button><script>
		$('#sort').onclick = () => setTimeout(() => {
			$('#sort').ariaExpanded = 'true';
			document.body.insertAdjacentHTML('beforeend', '<ul role="listbox" style="height:40px;overflow:auto">' +
				['A', 'B', 'C', 'D', 'Lowest price'].map((label, i) => '<li role="option" data-value="v' + i + '" onclick="say(this.textContent)">' + label).join(''));
		}, 100)</script>`
	playScenes(t, map[string]scene{
		// React ignores an input event whose value it has seen being assigned.
		"a controlled input": {
			body: `<input value="old"><script>let known = 'old'; const real = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
				Object.defineProperty($('input'), 'value', {get() { return real.get.call(this) }, set(v) { real.set.call(this, known = v) }});
				oninput = e => e.target.value != known && say(e.target.value)</script>`,
			steps: []string{`fill input "new"`}, says: "new",
		},
		"a date":          {body: `<input type="date" onchange="say(this.value)">`, steps: []string{`fill input "2024-02-29"`}, says: "2024-02-29"},
		"through a label": {body: `<label>Note <textarea oninput="say(this.value)">old</textarea></label>`, steps: []string{`fill label=Note "new"`}, says: "new"},
		"editable text":   {body: `<div contenteditable oninput="say(this.textContent)">old <b>words</b></div>`, steps: []string{`fill div "new"`}, says: "new"},
		"a field in a web component": {
			body:  `<x-field></x-field><script>$('x-field').attachShadow({mode: 'open'}).innerHTML = '<input oninput="say(this.value)">'</script>`,
			steps: []string{`fill x-field "new"`}, says: "new",
		},
		"typing goes key by key, after what is there": {
			body:  `<input type="email" value="a" onkeydown="downs++" onkeyup="say(this.value + downs)"><script>let downs = 0</script>`,
			steps: []string{`type input "Bé.x"`}, says: "aBé.x4",
		},
		"typing an emoji": {body: `<input oninput="say(this.value)">`, steps: []string{`type input "a🌱"`}, says: "a🌱"},
		"a chord": {
			body:  `<input value="old" oninput="say(this.value)">`,
			steps: []string{"click input", "press Control+A", "press x"}, says: "x",
		},
		"in a form with a field named children": {body: bookingForm, steps: []string{"click form", `fill label=Guests "3"`, "click text=Book"}, says: "sent"},
		"enter submits": {
			body:  `<form onsubmit="say('sent'); return false"><input></form>`,
			steps: []string{"{action: press, key: Enter, selector: input}"}, says: "sent",
		},
		"a select by label":        {body: sort, steps: []string{`select select "Lowest price"`}, says: "up"},
		"a select by value":        {body: sort, steps: []string{"click select", `select "up"`}, says: "up"},
		"keys after a select":      {body: sort + `<script>onkeydown = e => say(e.key)</script>`, steps: []string{"click select", `select "up"`, "press Escape"}, says: "Escape"},
		"a select that navigates":  {body: `<select onchange="location = '/next'"><option>A<option>B</select>`, routes: routes{"/next": page(`<script>say('next')</script>`)}, steps: []string{"click select", `select "B"`}, says: "next"},
		"a listbox, which is shut": {body: listbox, steps: []string{`select #sort "Lowest price"`}, says: "Lowest price"},
		"a listbox, last clicked":  {body: listbox, steps: []string{"click #sort", `select "v1"`}, says: "B"},
		"a listbox that shows its choice while shut": {
			body: `<div role="listbox" aria-expanded="false" onclick="this.ariaExpanded = true; $('b').hidden = false">
				<i role="option">A</i><b role="option" hidden onclick="say('B')">B</b></div>`,
			steps: []string{`select div "B"`}, says: "B",
		},
		"a hidden file input": {
			body:  `<input type="file" hidden onchange="this.files[0].text().then(text => say([this.files[0].name, this.files[0].type, text]))">`,
			steps: []string{"{action: upload, selector: input, files: [{name: a.json, content: aGk=}]}"}, says: "a.json,application/json,hi",
		},

		"no such option":    {body: sort, steps: []string{"{action: select, selector: select, value: Cheap, timeout_ms: 300}"}, blocks: `no option "Cheap"; it offers "Featured", "Lowest price"`},
		"a disabled option": {body: sort, steps: []string{"{action: select, selector: select, value: Rated, timeout_ms: 300}"}, blocks: "disabled"},
		"read-only":         {body: `<input readonly>`, steps: []string{"{action: fill, selector: input, value: a, timeout_ms: 300}"}, blocks: "read-only"},
		"no field":          {body: `<b>Name</b>`, steps: []string{`fill b "a"`}, blocks: "not a field that takes text"},
		"words in a number": {body: `<input type="number">`, steps: []string{`fill input "ten"`}, blocks: "only numbers"},
	})
}
