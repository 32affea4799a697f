// Package static embeds the stylesheet, the scripts and the icon, and serves them under names that change with their content.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

// Prefix is the path that Handler must be mounted at.
const Prefix = "/static/"

//go:embed assets
var files embed.FS

// version is a hash of every asset, so that a browser may keep them for ever and still never mix two releases.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	// Embedded files cannot fail to be read.
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := files.ReadFile(name)
		hash.Write(content)
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

// URL returns the address of an asset, such as "referee.css".
func URL(name string) string {
	return Prefix + version() + "/" + name
}

// Handler serves the addresses that URL returns. Under another release's version it serves today's file, uncached.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
		name = "assets/" + name
		if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
			http.NotFound(w, r)
			return
		}
		caching := "no-cache"
		if asked == version() {
			caching = "public, max-age=31536000, immutable"
		}
		w.Header().Set("Cache-Control", caching)
		http.ServeFileFS(w, r, files, name)
	})
}
