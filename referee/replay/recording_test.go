package replay_test

import (
	"bytes"
	"image/jpeg"
	"testing"

	"referee/models"
)

func redPixels(t *testing.T, frame []byte) (count int) {
	t.Helper()
	picture, err := jpeg.Decode(bytes.NewReader(frame))
	if err != nil {
		t.Fatal(err)
	}
	if size := picture.Bounds().Size(); size.X != 1280 || size.Y != 720 {
		t.Errorf("the screenshot is %v", size)
	}
	for i := range 1280 * 720 {
		if r, g, b, _ := picture.At(i%1280, i/1280).RGBA(); r > 0xb000 && g < 0x6000 && b < 0x8000 {
			count++
		}
	}
	return count
}

func TestEveryStepIsFilmedAndTheFaultIsOutlined(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<meta http-equiv="Content-Security-Policy" content="style-src 'none'">
		<button>Sort</button><img height="3000" width="1"><div>$12</div><div>$5</div>`)})
	job := jobFor(t, models.NewProject(shop.URL), "steps: [goto /, click button]\nobserve: {p: {selector: div, as: numbers}}\ncondition: p are non-decreasing")
	job.Film = true
	got := record(t, job)
	if len(got.Frames) != 2 || redPixels(t, got.Frames[0]) > 0 || redPixels(t, got.Frames[1]) < 1000 {
		t.Fatalf("of %d frames, the last alone should show the outline, scrolled into view", len(got.Frames))
	}
	for allFrames, want := range map[bool]int{true: 4, false: 3} {
		packed, err := got.Trace("test", allFrames)
		if files := unzip(t, packed); err != nil || len(files) != want || !bytes.Equal(files["resources/step-02.jpeg"], got.Frames[1]) {
			t.Errorf("the trace has %d files, want %d with the final page: %v", len(files), want, err)
		}
	}
}

func TestABlockedStepIsFilmedToo(t *testing.T) {
	t.Parallel()
	job := jobFor(t, models.NewProject(serve(t, routes{"/": page("")}).URL), steps(`out == ""`, "goto /", briefly("click", "a")[0], "reload"))
	job.Film = true
	got := record(t, job)
	if timed := got.Timeline.Steps; got.Attempt.Step != 2 || len(timed) != 2 || timed[1].Failure != "no element matches a" || redPixels(t, got.Frames[1]) > 0 {
		t.Errorf("got %+v with the steps %+v", got.Attempt, timed)
	}
}
