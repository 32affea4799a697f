package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"referee/models"
)

// VerdictFile is the name of the verdict in a finding's folder.
const VerdictFile = "verdict.json"

// Folder is the path at which one finding's evidence and verdict are kept.
type Folder string

// FolderFor names a finding's folder by its number, which keeps it apart from the others, and its title.
func FolderFor(parent string, number int, title string) Folder {
	// File systems allow 255 bytes, and a letter takes up to four.
	const longest = 48
	words := strings.FieldsFunc(strings.ToLower(title), func(letter rune) bool {
		return !unicode.IsLetter(letter) && !unicode.IsDigit(letter)
	})
	slug := []rune(strings.Join(words, "-"))
	name := fmt.Sprintf("%03d-%s", number, string(slug[:min(len(slug), longest)]))
	return Folder(filepath.Join(parent, strings.TrimSuffix(name, "-")))
}

// Keep writes a file into the folder, and returns its path.
func (f Folder) Keep(_ context.Context, name string, content []byte) (string, error) {
	path := filepath.Join(string(f), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, content, 0o666)
}

// KeepVerdict writes the verdict beside its evidence.
func (f Folder) KeepVerdict(ctx context.Context, v models.Verdict) error {
	content, err := encode(v, "  ")
	if err != nil {
		return err
	}
	_, err = f.Keep(ctx, VerdictFile, content)
	return err
}
