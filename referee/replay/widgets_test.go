package replay_test

import (
	"fmt"
	"testing"
)

func TestDrag(t *testing.T) {
	const board = `<body style="user-select:none"><b style="display:block;width:80px;padding:20px">Rake</b>`
	const done = `<div id="done" style="margin:90px;height:80px">Done</div>`
	// The card is lifted once `held` is true, and let go if the pointer moves before then.
	holding := func(onDown, held string) string {
		return board + done + `<script>let down, ready, lifted;
			$('b').onpointerdown = () => { down = Date.now(); ` + onDown + ` };
			onpointermove = () => { if (down && !lifted) { lifted = ` + held + `; down = 0 } };
			onpointerup = e => say(lifted ? e.target.id : 'not lifted')</script>`
	}
	drag := []string{"{action: drag, selector: b, to: '#done', timeout_ms: 2000}"}
	playScenes(t, map[string]scene{
		"held until a timer ends": {body: holding(`setTimeout(() => ready = true, 600)`, `ready`), steps: drag, says: "done"},
		"held by the clock":       {body: holding(``, `Date.now() - down > 200`), steps: drag, says: "done"},
		"to a target that moves when the drag begins": {
			body:  holding(``, `($('#done').style.marginTop = '300px')`),
			steps: drag, says: "done",
		},
		"natively, to a target far below": {
			body: `<b draggable="true" ondragstart="event.dataTransfer.setData('text', 'rake')">Rake</b><div style="height:3000px"></div>
				<div id="done" ondragover="return false" ondrop="say(event.dataTransfer.getData('text'))">Done</div>`,
			steps: drag, says: "rake",
		},
		"natively, over what lies between": {
			body: `<b draggable="true">Rake</b><div style="height:200px" ondragenter="this.passed = true"></div>
				<div id="done" ondragover="return false" ondrop="say($('div').passed)">Done</div>`,
			steps: drag, says: "true",
		},
		"with neither end there": {steps: []string{"{action: drag, selector: b, to: i, timeout_ms: 300}"}, blocks: "no element matches b"},
	})
}

func TestCheckOnARestyledBox(t *testing.T) {
	box := func(style, label string) string {
		return `<input id="c" type="checkbox" style="` + style + `" onchange="say(this.checked)"><label for="c">` + label + `</label>`
	}
	scenes := map[string]scene{
		"a label that is mostly a link": {
			body:  box("display:none", `I take <a href="#" onclick="say('link')">the terms and the conditions of sale</a>`),
			steps: []string{"check #c"}, says: "true",
		},
		"a transparent box over its label": {body: box("position:absolute;opacity:0;width:300px;height:40px", "Gift"), steps: []string{"check #c"}, says: "true"},
		"unticked again":                   {body: box("display:none", "Gift"), steps: []string{"check label=Gift", "uncheck role=checkbox"}, says: "false"},
		"with a hidden label":              {body: `<div hidden>` + box("", "Gift") + `</div>`, steps: briefly("check", "#c"), blocks: "except 1 that is hidden"},
		"disabled":                         {body: `<fieldset disabled>` + box("display:none", "Gift") + `</fieldset>`, steps: briefly("check", "#c"), blocks: "is disabled"},
	}
	for _, style := range []string{
		"display:none", "visibility:hidden", "width:0;height:0", "opacity:0;pointer-events:none",
		"position:absolute;clip:rect(0,0,0,0)", "position:absolute;left:-9999px",
	} {
		scenes[style] = scene{body: box(style, "Gift"), steps: []string{"check label=Gift"}, says: "true"}
	}
	playScenes(t, scenes)
}

func TestUploadThroughTheChooser(t *testing.T) {
	const attach = `<button>Attach</button><script>
		const show = async ({target: {files: [file]}}) => top.document.querySelector('#out').textContent = file.name + ' ' + await file.text();
		$('button').onclick = () => setTimeout(() => Object.assign(document.createElement('input'), {type: 'file', onchange: show}).click(), 50)</script>`
	upload := func(selector, more string) []string {
		return []string{"{action: upload, selector: '" + selector + "', timeout_ms: 2000, files: [{name: a.csv, content: aGk=}" + more + "]}"}
	}
	playScenes(t, map[string]scene{
		"a field that is never attached": {body: attach, steps: upload("text=Attach", ""), says: "a.csv hi"},
		"beside a hidden match":          {body: attach + `<p hidden>Attach</p>`, steps: upload("text=Attach", ""), says: "a.csv hi"},
		"in a frame":                     {body: `<iframe src="/inner"></iframe>`, routes: routes{"/inner": page(attach)}, steps: upload("iframe >> button", ""), says: "a.csv hi"},
		"too many files":                 {body: attach, steps: upload("button", ", {name: b.csv, content: aGk=}"), blocks: "takes only one file"},
		"no chooser":                     {body: `<button>Attach</button>`, steps: upload("button", ""), blocks: "opened no file chooser"},
	})
}

func TestClickAtAPosition(t *testing.T) {
	strip := func(style string) string {
		return `<div id="it" style="width:250px;height:40px;` + style + `" onclick="say([event.offsetX, event.offsetY])"></div>`
	}
	at := func(x, y int) []string {
		return []string{fmt.Sprintf("{action: click, selector: '#it', position: {x: %d, y: %d}, timeout_ms: 500}", x, y)}
	}
	const pill = `<button id="it" style="width:60px;height:40px;border-radius:20px" onclick="say('saved')">Save</button>`
	playScenes(t, map[string]scene{
		"inside the border":          {body: strip("border:7px solid"), steps: at(225, 10), says: "225,10"},
		"far down a tall element":    {body: strip("height:5000px"), steps: at(9, 4000), says: "9,4000"},
		"far along a scrolled box":   {body: `<div style="width:200px;overflow:auto">` + strip("width:3000px") + `</div>`, steps: at(2500, 9), says: "2500,9"},
		"beyond a narrower button":   {body: pill, steps: at(180, 12), says: "saved"},
		"on a button's round corner": {body: pill, steps: at(0, 0), says: "saved"},
		"twice": {
			body:  `<div id="it" style="height:40px" ondblclick="say(event.offsetX)"></div>`,
			steps: []string{"{action: dblclick, selector: '#it', position: {x: 30, y: 5}}"}, says: "30",
		},
		"beyond plain words": {body: `<span id="it" onclick="say('saved')">Save</span>`, steps: at(180, 12), says: "saved"},
		"beyond a strip":     {body: strip(""), steps: at(300, 10), blocks: "is 250 by 40 pixels, so the position 300, 10 lies outside it"},
		"at a covered end":   {body: strip("") + `<i style="position:fixed;inset:0 0 0 200px"></i>`, steps: at(225, 10), blocks: "covered by <i>"},
	})
}

func TestImageMap(t *testing.T) {
	const plan = `<div style="height:2000px"></div><img usemap="#plan" width="300" height="200" alt="Plan"
		src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"><map name="plan" onclick="say(event.target.alt); return false">
		<area alt="Pond" href="#" shape="circle" coords="150,100,20">
		<area alt="Path" href="#" shape="poly" coords="0,0,100,0,100,20,20,20,20,100,0,100"></map>`
	playScenes(t, map[string]scene{
		"the image":          {body: plan, steps: []string{"click img"}, says: "Pond"},
		"a position":         {body: plan, steps: []string{"{action: click, selector: img, position: {x: 9, y: 9}}"}, says: "Path"},
		"an area":            {body: plan, steps: []string{`click role=link[name="Pond"]`}, says: "Pond"},
		"an area that bends": {body: plan, steps: []string{"click area[alt=Path]"}, says: "Path"},
		"of a hidden image":  {body: `<div hidden>` + plan + `</div>`, steps: briefly("click", "area[alt=Path]"), blocks: "except 1 that is hidden"},
	})
}

func TestSelectInAVirtualList(t *testing.T) {
	// Only the rows in view exist. The current choice lies over the combobox, and Tool 3 is disabled.
	list := func(popup, row string) string {
		return `<div id="tool" style="position:relative;width:200px"><input role="combobox" aria-expanded="false" aria-controls="list">
			<span style="position:absolute;inset:0">Tool 90</span></div><div id="popup" hidden>` + popup + `</div><script>
			const view = $('#view'), draw = () => { const first = Math.floor(view.scrollTop / 20);
				view.firstChild.innerHTML = Array.from({length: 11}, (_, i) => first + i).filter(n => n < 200).map(n =>
					'<div ` + row + ` style="position:absolute;height:20px;top:' + n * 20 + 'px;cursor:' + (n == 3 ? 'not-allowed' : 'pointer') + '">Tool ' + n + '</div>').join('') };
			view.innerHTML = '<div style="position:relative;height:4000px"></div>';
			view.onscroll = () => setTimeout(draw, 20);
			view.onclick = e => say(e.target.textContent);
			$('#tool').onclick = () => { $('#popup').hidden = false; $('input').ariaExpanded = true; view.scrollTop = 1800; draw() }</script>`
	}
	standIn := list(`<div id="list" role="listbox" style="width:0;height:0;overflow:hidden"><div role="option">Tool 90</div></div>
		<div id="view" style="height:200px;overflow:hidden"></div>`, ``)
	plain := list(`<div id="list" role="listbox"><div id="view" style="height:200px;overflow:auto"></div></div>`, `role="option"`)
	choose := func(value string) []string {
		return []string{"{action: select, selector: '#tool', value: " + value + ", timeout_ms: 500}"}
	}
	playScenes(t, map[string]scene{
		"a row beside a stand-in":     {body: standIn, steps: []string{`select role=combobox "Tool 92"`}, says: "Tool 92"},
		"a row above":                 {body: standIn, steps: []string{"click #tool", `select "Tool 12"`}, says: "Tool 12"},
		"the last row":                {body: standIn, steps: []string{`select #tool "Tool 199"`}, says: "Tool 199"},
		"an option to be scrolled to": {body: plain, steps: []string{`select #tool "Tool 150"`}, says: "Tool 150"},
		"a disabled row":              {body: standIn, steps: choose("Tool 3"), blocks: `has the option "Tool 3" disabled`},
		"no such row":                 {body: standIn, steps: choose("Rake"), blocks: `has no option "Rake"`},
	})
}
