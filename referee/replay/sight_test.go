package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"referee/models"
)

// requireUnreadable holds that each observation, written "as selector", blocks with its words.
func requireUnreadable(t *testing.T, body string, want map[string]string) {
	t.Helper()
	t.Parallel()
	project := models.NewProject(serve(t, routes{"/": page(body)}).URL)
	for observation, words := range want {
		as, selector, _ := strings.Cut(observation, " ")
		source := fmt.Sprintf("steps: [goto /]\ncondition: o == o\nobserve: {o: {as: %s, selector: %q}}", as, selector)
		if got := record(t, jobFor(t, project, source)).Attempt; got.Result != models.ResultBlocked || !strings.Contains(got.Message, words) {
			t.Errorf("%s: got %s %q, having seen %v; want it blocked with %q", observation, got.Result, got.Message, got.Observed, words)
		}
	}
}

func TestWhatIsOutOfSight(t *testing.T) {
	readAll(t, `<style>body{overflow-x:hidden} .shut{height:0;overflow:hidden} .low{height:30px;overflow:hidden;position:relative} .low p{margin:0;height:30px}</style>
		<div style="opacity:0"><i>faded</i><div popover id="pop"><b>popover</b></div></div><div style="filter:opacity(0)"><i>filtered</i></div>
		<div style="opacity:.3"><b>pale</b></div>
		<div class="shut"><i>collapsed</i><b style="position:absolute">escaped</b><b style="position:fixed;top:0;right:0">pinned</b></div>
		<div class="shut" style="transform:scale(1)"><i style="position:fixed">held</i></div>
		<div class="low" id="teaser"><p><b>first</b></p><p><i>second</i></p></div>
		<nav style="position:fixed;top:0;left:0;width:200px;transform:translateX(-100%)"><i>drawer</i></nav>
		<nav style="position:absolute;top:0;left:100%"><i>beside</i></nav><i style="position:absolute;top:-40px">skip</i>
		<div style="clip-path:inset(0 0 100% 0)"><i>wiped</i></div><div style="clip-path:circle(0)"><i>dot</i></div>
		<div style="transform-style:preserve-3d;transform:rotateY(180deg)"><div style="backface-visibility:hidden"><i>front</i></div>
			<div style="backface-visibility:hidden;transform:rotateY(180deg)"><b>back</b></div></div>
		<div style="height:30px;overflow:auto"><p style="margin-top:300px"><b>scrolled</b></p></div>
		<div dir="rtl" style="width:50px;overflow:auto"><p style="width:20px;margin-right:300px"><b>leftward</b></p></div>
		<div style="height:30px;overflow:auto;display:flex;flex-direction:column-reverse"><p style="margin-bottom:300px"><b>earlier</b></p></div>
		<div class="low"><p style="margin-top:300px"><b>railed</b></p><div style="position:absolute;right:0;top:0;width:8px;height:30px"><div style="height:9px"></div></div></div>
		<div style="width:100px;overflow:hidden"><div id="track" style="display:flex;transform:translateX(-100px)"><i style="flex:0 0 100px">past</i><b style="flex:0 0 100px">slide</b></div></div>
		<p id="ink">Rake<span style="color:transparent"> loading</span><span style="color:transparent;background:red;background-clip:text">s</span></p>
		<input style="opacity:0" value="kept"><div style="margin-top:3000px;content-visibility:auto"><b>far</b></div><script>$('#pop').showPopover()</script>`,
		map[string]string{
			"count i":      `0`,
			"texts b":      `["popover", "pale", "escaped", "pinned", "first", "back", "scrolled", "leftward", "earlier", "railed", "slide", "far"]`,
			"text #teaser": `"first"`, "text #track": `"slide"`, "text #ink": `"Rakes"`,
			"value input": `"kept"`, "visible input": `false`,
		})
}

func TestAScrollLockHidesNothingWhileItsModalIsOpen(t *testing.T) {
	const long, modal = `<b>top</b><p style="margin-top:3000px"><b>foot</b></p>`, `<div style="position:fixed;inset:0;background:#0008"></div>`
	t.Parallel()
	for name, test := range map[string]struct{ body, count string }{
		"on the body":    {`<style>body{overflow:hidden}</style>` + long + modal, "2"},
		"on both roots":  {`<style>html,body{height:100%;overflow:hidden}</style>` + long + `<dialog></dialog><script>$('dialog').showModal()</script>`, "2"},
		"a fixed body":   {`<style>body{position:fixed;top:-900px;width:100%}</style>` + long + modal, "2"},
		"after a scroll": {`<style>html{overflow:hidden}</style>` + long + modal + `<script>scrollTo(0, 900)</script>`, "2"},
		"on a wrapper":   {`<main style="height:100vh;overflow:hidden">` + long + `</main>` + modal, "2"},
		"left behind":    {`<style>body{overflow:hidden}</style>` + long, "1"},
	} {
		t.Run(name, func(t *testing.T) { readAll(t, test.body, map[string]string{"count b": test.count}) })
	}
}

func TestWhatFadesInOnScrollingIsSeen(t *testing.T) {
	readAll(t, `<style>li{height:400px} .fade{opacity:0;transform:translateY(-500px);transition:.1s} .fade.in{opacity:1;transform:none}
		.wow{visibility:hidden} .in .wow{visibility:visible} li u{opacity:0} li:hover u{opacity:1}
		@keyframes rise{from{opacity:0}} em{display:block;animation:rise both;animation-timeline:view();animation-range:entry}</style>
		<ul><li><b>$1</b><li><b>$2</b><li><p class="fade"><b>$3</b></p><li><p style="opacity:0"><b>$9</b></p><li><p class="wow"><b>$4</b></p><u>Remove</u><li><em>timeline</em></ul>
		<a style="position:fixed;bottom:0;opacity:0">Top</a><script>
		const watcher = new IntersectionObserver(entries => entries.forEach(({target, isIntersecting}) =>
			[target, target.firstChild].forEach(element => element.classList.toggle('in', isIntersecting))));
		document.querySelectorAll('li').forEach(item => watcher.observe(item));
		onscroll = () => { $('a').style.opacity = scrollY ? 1 : 0; say(scrollY) }</script>`,
		map[string]string{"numbers b": `[1, 2, 3, 4]`, "text .wow": `"$4"`, "visible em": `true`, "visible u": `false`, "visible a": `false`})
}

func TestListsAreReadInTheOrderShown(t *testing.T) {
	const items = `<i>1</i><i>2</i><i style="order:-1">3</i>`
	readAll(t, `<style>div{display:flex} section{position:relative;height:60px} section p{position:absolute;margin:0}</style>
		<div id="order">`+items+`</div><div id="rtl" dir="rtl">`+items+`</div><div id="up" style="flex-direction:column-reverse">`+items+`</div>
		<div id="wrapped" style="flex-wrap:wrap;width:20px">`+items+`</div>
		<section><p style="top:40px"><i>1</i> <i>2</i><p style="top:0"><i>3</i> <i>4</i><p style="transform:translateY(20px)"><i>5</i> <i>6</i></section>
		<div id="cards" style="flex-direction:row-reverse"><p>Rake<br><i>1</i><p><i>2</i></div>`,
		map[string]string{
			"numbers #order i": `[3, 1, 2]`, "numbers #rtl i": `[3, 1, 2]`, "numbers #up i": `[2, 1, 3]`, "numbers #wrapped i": `[1, 2, 3]`,
			"numbers section i": `[3, 4, 5, 6, 1, 2]`, "numbers #cards i": `[2, 1]`,
		})
}

// virtualList draws the rows near its window: placed ones by transforms and last first, the others between paddings.
func virtualList(id string, rows int, placed bool) string {
	return fmt.Sprintf(`<div id="%s" style="height:200px;overflow:auto"><div style="position:relative"></div></div><script>{
		const port = $('#%[1]s'), list = port.firstChild, rows = %d, placed = %t;
		(port.onscroll = () => {
			const first = Math.floor(port.scrollTop / 20), drawn = Array.from({length: Math.min(12, rows - first)}, (_, i) => first + i);
			Object.assign(list.style, placed ? {height: rows * 20 + 'px'} : {paddingTop: first * 20 + 'px', paddingBottom: (rows - first - drawn.length) * 20 + 'px'});
			list.innerHTML = (placed ? drawn.reverse() : drawn).map(i => '<div style="height:20px;' +
				(placed ? 'position:absolute;transform:translateY(' + i * 20 + 'px)' : '') + '"><b>' + (i >> 1) + '</b> <i>row</i></div>').join('');
		})() }</script>`, id, rows, placed)
}

func TestAVirtualListIsReadWhole(t *testing.T) {
	var all []float64
	for i := range 41 {
		all = append(all, float64(i/2))
	}
	readAll(t, virtualList("placed", 41, true)+virtualList("padded", 41, false)+virtualList("nearly", 13, false)+
		`<div style="height:50px;overflow:auto"><div style="height:900px"><p><u>1</u><p><u>2</u><p><u>3</u></div></div>`,
		map[string]string{
			"numbers #placed b": models.Numbers(all...).String(), "numbers #padded b": models.Numbers(all...).String(), "count #nearly b": `13`,
			"texts #padded > div > div >> nth=0 >> *": `["0", "row"]`, "numbers u": `[1, 2, 3]`,
		})
}

func TestAVirtualListIsScrolledInStepsThatItDoesNotTakeForJumps(t *testing.T) {
	readAll(t, `<div id="port" style="height:100px;overflow:auto"><div></div></div><script>{
		const list = port.firstChild;
		let last = 0, error = 0;
		(port.onscroll = () => {
			error += port.scrollTop - last > 200 ? 5 : 0;
			last = port.scrollTop;
			const first = Math.floor(last / 20), drawn = Math.min(20, 60 - first);
			Object.assign(list.style, {paddingTop: first * 20 + error + 'px', paddingBottom: (60 - first - drawn) * 20 + 'px'});
			list.innerHTML = Array.from({length: drawn}, (_, i) => '<div style="height:20px"><b>' + (first + i) + '</b></div>').join('');
		})() }</script>`, map[string]string{"count #port b": `60`})
}

func TestAVirtualListThatCannotBeReadWholeBlocks(t *testing.T) {
	requireUnreadable(t, virtualList("long", 50000, true)+virtualList("short", 40, true),
		map[string]string{"count #long b": "too long to read", "count b": "in several lists"})
}
