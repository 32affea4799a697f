package boundary

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"fmt"
	"time"
)

// Identity is the certificate that a proxy shows the browser when it relays a site. Its key never leaves this process.
type Identity struct {
	// Pin is the hash of the key, by which the browser is told to trust it.
	Pin         string
	certificate tls.Certificate
}

// NewIdentity makes a new key and its certificate.
func NewIdentity() (Identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Identity{}, fmt.Errorf("make a key for the network boundary: %w", err)
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "Referee"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return Identity{}, fmt.Errorf("make a certificate for the network boundary: %w", err)
	}
	// The key has just been written into a certificate, in this form.
	public, _ := x509.MarshalPKIXPublicKey(key.Public())
	hash := sha256.Sum256(public)
	return Identity{
		Pin: base64.StdEncoding.EncodeToString(hash[:]), certificate: tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key},
	}, nil
}
