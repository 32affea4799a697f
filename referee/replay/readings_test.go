package replay_test

import (
	"strings"
	"testing"
)

const prices = `<style>.point::before{content:"."} .loss::before{content:"\2212"} .nines::after{content:"99";vertical-align:super;font-size:60%}
	.label::before{content:attr(data-label) ": "} .icon::before{content:"\e901"} .icon::after{content:"▼"} .tip::after{content:"Help";opacity:0}
	.counted::before{counter-increment:n 5;content:counter(n)} .ligature::before{content:"cart";font-family:"Material Icons"}</style>
	<p class="price">$12<sup>99</sup><p class="price">$12<small>99</small><p class="price">$12 <sup>99</sup> each<p class="price">12<sup>,99</sup> €
	<p class="price" style="display:flex"><small>$</small><span style="font-size:2em">12<span style="opacity:0;position:absolute">.</span></span><span>99</span>
	<p class="price">$12<span style="position:relative;top:-6px">99</span><p class="price">$12<span class="point">99</span><p class="price nines">$12
	<p>$<span class="price">12<sup>99</sup></span><p class="price"><a href="/rake">$12<sup>99</sup></a><p class="price">$12.99<sup>*</sup>
	<p id="grouped">1.299<sup>50</sup> €<p id="area">12 m<sup>2</sup><p class="loss">$5<p class="label tip" data-label="Size">Large<i class="icon"></i><p class="ligature">Buy
	<p id="power">10<sup>12</sup><p id="note">$12<sup><a href="#n">12</a></sup><p id="tenths">$3.49<sup>99</sup><p id="left">$12<small>50 left</small>
	<p id="gap"><span>2</span><span style="margin-left:20px">100</span><p id="spaced">2 <sup>100</sup><p id="stop">Only $12.<sup>1</sup>
	<h2 class="counted">0 points</h2><h3 class="counted"></h3><ul><li>1,200<li>(300)</ul>`

func TestNumbersAreReadAsTheyAreDrawn(t *testing.T) {
	readAll(t, prices, map[string]string{
		"numbers .price":  "[" + strings.Repeat("12.99, ", 10) + "12.99]",
		"number #grouped": `1299.5`, "number #area": `12`, "number .loss": `-5`,
		"text .label": `"Size: Large"`, "text .ligature": `"Buy"`, "text h2": `"0 points"`,
	})
}

func TestANumberInDoubtBlocks(t *testing.T) {
	const several = "holds several numbers"
	requireUnreadable(t, prices, map[string]string{
		"number #power": several, "number #note": several, "number #tenths": several, "number #left": several, "number #gap": several,
		"number #spaced": several, "number #stop": several, "number h2": "CSS counter", "text h3": "CSS counter", "numbers li": "may not be negative",
	})
}

func TestStatesAndBoxes(t *testing.T) {
	readAll(t, `<label><input id="terms" type="checkbox" checked hidden> I agree</label><div role="switch" aria-checked="false">Dark</div>
		<fieldset disabled><label>Code <input></label></fieldset><a href="/" aria-disabled="true">Next</a>
		<button style="position:absolute;left:40px;top:2000px;width:120.5px;height:30px">Pay</button>
		<iframe style="position:absolute;left:100px;top:200px;border:2px solid" srcdoc="<body style='margin:8px'><p style='margin:0;width:9px;height:9px'>"></iframe>
		<script>scrollTo(0, 500)</script>`,
		map[string]string{
			"checked #terms": `true`, "checked text=I agree": `true`, "checked role=switch": `false`,
			"enabled button": `true`, "enabled label=Code": `false`, "enabled a": `false`,
			"box button": `{x: 40, y: 2000, width: 120.5, height: 30}`, "box iframe >> p": `{x: 110, y: 210, width: 9, height: 9}`,
		})
}

func TestDatesGoByTheirLanguage(t *testing.T) {
	readAll(t, `<b>03/04/2031</b> <b>4 mars 2031</b> <b><s>1 May 2030</s> Mar 4, 2031</b> <i lang="en-GB">03/04/2031</i> <i lang="de">3. Apr. 2031</i>
		<i lang="es">jue, 3 de abril de 2031</i> <i lang="pl">3 kwietnia 2031</i> <i lang="fi">3. huhtikuuta 2031</i> <i lang="ru">3 апреля 2031 г.</i>
		<u lang="ja">2031年4月3日 午後2:05</u> <u lang="ko">2031. 4. 3. 오후 2:05</u> <u lang="es">3/4/2031, 2:05 p. m.</u> <u lang="fr">3 avr. 2031 à 14h05</u>`,
		map[string]string{
			"dates b": `["2031-03-04", "2031-03-04", "2031-03-04"]`,
			"dates i": "[" + strings.Repeat(`"2031-04-03", `, 5) + `"2031-04-03"]`,
			"dates u": "[" + strings.Repeat(`"2031-04-03T14:05", `, 3) + `"2031-04-03T14:05"]`,
		})
}

// hidingForm has a field for every property of an element, and the document an image for each of its own.
const hidingForm = `<main><form id="order" aria-label="Order" onsubmit="say('sent'); return false">Total <b>$5</b> <input aria-label="Note"> <button>Send</button></form></main>
	<script>const form = $('form'), out = $('#out'), fields = [], images = [];
	for (const name in HTMLElement.prototype) fields.push('<input type="hidden" name="' + name + '">');
	for (const name of ['querySelectorAll', 'body', 'documentElement', 'createRange', 'elementFromPoint', 'title']) images.push('<img hidden name="' + name + '">');
	form.insertAdjacentHTML('beforeend', fields.join('') + images.join(''))</script>`

func TestNoFieldHidesAnythingOfItsForm(t *testing.T) {
	readAll(t, hidingForm, map[string]string{
		"text main": `"Total $5 Send"`, "number #order": `5`, "numbers form >> b": `[5]`, `count role=form[name="Order"]`: `1`,
		"visible xpath=//form": `true`, "enabled form button": `true`, "count form:has-text('Total')": `1`,
	})
}

func TestStepsWorkInAFormThatHidesItsProperties(t *testing.T) {
	playScenes(t, map[string]scene{
		"to the end": {body: hidingForm, steps: []string{"scroll form", "hover form", `fill label=Note "x"`, "click text=Send"}, says: "sent"},
	})
}
