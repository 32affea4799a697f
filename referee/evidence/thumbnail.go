package evidence

import (
	"bytes"
	"image"
	"image/jpeg"
	"io"

	"golang.org/x/image/draw"
)

const (
	// thumbnailWidth is twice the widest that pages show, for dense screens.
	thumbnailWidth = 400
	// maxPixels bounds the memory of decoding, since finders choose the viewport.
	maxPixels = 3840 * 2160
)

// Thumbnail returns a small copy of a JPEG. It reports false for anything else, and for a picture that is small
// already or too large to decode.
func Thumbnail(file io.ReadSeeker) ([]byte, bool) {
	size, err := jpeg.DecodeConfig(file)
	if err != nil || size.Width <= thumbnailWidth || size.Width*size.Height > maxPixels {
		return nil, false
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, false
	}
	picture, err := jpeg.Decode(file)
	if err != nil {
		return nil, false
	}
	// Halving averages every pixel, as the finer scalers do, in a fraction of their memory.
	for picture.Bounds().Dx() > thumbnailWidth {
		width := max(picture.Bounds().Dx()/2, thumbnailWidth)
		smaller := image.NewRGBA(image.Rect(0, 0, width, max(1, size.Height*width/size.Width)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, picture.Bounds(), draw.Src, nil)
		picture = smaller
	}
	var small bytes.Buffer
	err = jpeg.Encode(&small, picture, &jpeg.Options{Quality: 80})
	return small.Bytes(), err == nil
}
