package projects

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"referee/models"
)

const minKeyLength = 32

// Key encrypts the secrets of projects.
type Key struct {
	aead cipher.AEAD
}

// LoadKey derives the key from secret. If that is empty it uses the file "key" in dataDir, which it makes on first
// use, and whose content serves as the secret on other machines.
func LoadKey(dataDir, secret string) (Key, error) {
	origin := "REFEREE_SECRET_KEY"
	if secret == "" {
		origin = filepath.Join(dataDir, "key")
		content, err := os.ReadFile(origin)
		if errors.Is(err, fs.ErrNotExist) {
			content, err = createKeyFile(origin)
		}
		if err != nil {
			return Key{}, fmt.Errorf("reading the key for secrets: %w", err)
		}
		secret = string(content)
	}
	if secret = strings.TrimSpace(secret); len(secret) < minKeyLength {
		return Key{}, models.Errorf(models.ErrInvalid,
			"the key in %s is too short: it needs %d characters or more, such as those of `openssl rand -hex 32`", origin, minKeyLength)
	}
	derived, err := hkdf.Key(sha256.New, []byte(secret), nil, "referee project secrets", 32)
	if err != nil {
		return Key{}, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return Key{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return Key{aead}, err
}

// createKeyFile links a finished file into place, so that processes that start together end up with the same key.
func createKeyFile(path string) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "key-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.ReadFile(path)
}

// Seal encrypts a text.
func (k Key) Seal(text string) []byte { return k.aead.Seal(nil, nil, []byte(text), nil) }

// Opens reports whether a text was sealed with this key.
func (k Key) Opens(sealed []byte) bool {
	_, err := k.aead.Open(nil, nil, sealed, nil)
	return err == nil
}

// seal encrypts a project so that it opens only under the same slug.
func (k Key) seal(slug string, project models.Project) ([]byte, error) {
	data, err := json.Marshal(project)
	if err != nil {
		return nil, fmt.Errorf("encoding project %s: %w", slug, err)
	}
	return k.aead.Seal(nil, nil, data, []byte(slug)), nil
}

// Open returns a stored project with its secrets.
func (k Key) Open(version models.ProjectVersion, sealed []byte) (models.Project, error) {
	if len(sealed) == 0 {
		return version.Project, nil
	}
	data, err := k.aead.Open(nil, nil, sealed, []byte(version.Slug))
	if err != nil {
		return models.Project{}, models.Errorf(models.ErrConflict, "the secrets of project %s were stored under another key: "+
			"restore the key file or REFEREE_SECRET_KEY, or apply the project again with its secrets", version.Slug)
	}
	var project models.Project
	if err := json.Unmarshal(data, &project); err != nil {
		return models.Project{}, fmt.Errorf("decoding project %s: %w", version.Slug, err)
	}
	return project, nil
}
