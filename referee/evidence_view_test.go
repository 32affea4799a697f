package referee_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"io"
	"testing"

	"referee/models"
	"referee/referee/evidence"
	"referee/referee/refereetest"
)

func TestThumbnails(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	files, err := evidence.NewFolder(h.EvidenceDir)
	if err != nil {
		t.Fatal(err)
	}
	picture := func(width, height int) []byte {
		var content bytes.Buffer
		if err := jpeg.Encode(&content, image.NewGray(image.Rect(0, 0, width, height)), nil); err != nil {
			t.Fatal(err)
		}
		return content.Bytes()
	}
	thumbnail := func(key string, original []byte) []byte {
		if err := files.Put(t.Context(), key, original); err != nil {
			t.Fatal(err)
		}
		file, err := h.Service.OpenThumbnail(t.Context(), 1, key)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		content, err := io.ReadAll(file)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}

	small := thumbnail("1/page.jpg", picture(1280, 720))
	if size, err := jpeg.DecodeConfig(bytes.NewReader(small)); err != nil || size.Width != 400 || size.Height != 225 {
		t.Errorf("the thumbnail is %d × %d (%v), want 400 × 225", size.Width, size.Height, err)
	}
	if again := thumbnail("1/page.jpg", nil); !bytes.Equal(again, small) {
		t.Error("the thumbnail was not kept")
	}
	for key, original := range map[string][]byte{"1/phone.jpg": picture(390, 844), "1/huge.jpg": picture(4000, 2200), "1/trace.zip": []byte("PK")} {
		if got := thumbnail(key, original); !bytes.Equal(got, original) {
			t.Errorf("%s did not come as it is", key)
		}
	}
	if _, err := h.Service.OpenThumbnail(t.Context(), 2, "1/page.jpg"); models.KindOf(err) != models.ErrNotFound {
		t.Errorf("another finding's thumbnail gave %v", err)
	}
}
