package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// passwordHash is an argon2id hash with its own costs, so that they can be raised without locking anybody out.
type passwordHash struct {
	memoryKiB, passes uint32
	lanes             uint8
	salt, key         []byte
}

// hashFormat is the PHC string format, with a space for each $.
const hashFormat = " argon2id v=19 m=%d,t=%d,p=%d %s %s"

// newSalt starts a hash at the costs that OWASP recommends.
func newSalt() passwordHash {
	salt := make([]byte, 16)
	rand.Read(salt)
	return passwordHash{memoryKiB: 19 * 1024, passes: 2, lanes: 1, salt: salt}
}

func (h passwordHash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return strings.ReplaceAll(fmt.Sprintf(hashFormat, h.memoryKiB, h.passes, h.lanes, encode(h.salt), encode(h.key)), " ", "$")
}

func parseHash(stored string) (h passwordHash, err error) {
	var salt, key string
	_, scanErr := fmt.Sscanf(strings.ReplaceAll(stored, "$", " "), hashFormat, &h.memoryKiB, &h.passes, &h.lanes, &salt, &key)
	var saltErr, keyErr error
	h.salt, saltErr = base64.RawStdEncoding.DecodeString(salt)
	h.key, keyErr = base64.RawStdEncoding.DecodeString(key)
	if err := errors.Join(scanErr, saltErr, keyErr); err != nil {
		return h, fmt.Errorf("reading a password hash: %w", err)
	}
	return h, nil
}

func (s *Service) derive(ctx context.Context, password string, h passwordHash) ([]byte, error) {
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.hashing.Release(1)
	// Keyboards differ in how they compose accents.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), h.salt, h.passes, h.memoryKiB, h.lanes, 32), nil
}

func (s *Service) hashPassword(ctx context.Context, password string) (_ string, err error) {
	hash := newSalt()
	hash.key, err = s.derive(ctx, password, hash)
	return hash.String(), err
}

// passwordMatches takes as long when nothing is stored, so that timing does not tell who has an account.
func (s *Service) passwordMatches(ctx context.Context, password, stored string) (_ bool, err error) {
	hash := newSalt()
	if stored != "" {
		if hash, err = parseHash(stored); err != nil {
			return false, err
		}
	}
	key, err := s.derive(ctx, password, hash)
	return err == nil && subtle.ConstantTimeCompare(key, hash.key) == 1, err
}
