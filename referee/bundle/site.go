package bundle

import (
	"crypto/x509"
	"encoding/pem"
	"net/url"
	"regexp"
	"strings"

	"referee/models"
)

// readSite reads the settings that say how the site is reached, and what to look past on it.
func (r projectReader) readSite(o object, p *models.Project) {
	p.TLS = r.tls(o.get("tls"))
	p.Proxy = readProxy(o.get("proxy"))
	p.Headers = readHeaders(o.get("headers").secretly())
	p.BasicAuth = readBasicAuth(o.get("basic_auth").secretly())
	p.Block = oneOrEach(o.get("block"), func(v value) string { return readBlockedHost(v, *p) })
	p.IgnoreErrors = oneOrEach(o.get("ignore_errors"), func(v value) string { return v.required("a pattern such as *ResizeObserver loop*") })
	p.Overlays = oneOrEach(o.get("overlays"), readOverlay)
	p.TestID = readTestID(o.get("test_id"))
	p.Health = readHealth(o.get("health"), *p)
}

func (r projectReader) tls(v value) models.TLS {
	o := v.object("ca", "insecure")
	settings := models.TLS{CA: r.authority(o.get("ca")), Insecure: o.get("insecure").boolean(false)}
	if settings.CA != "" && settings.Insecure {
		v.fail("insecure accepts any certificate, so ca would mean nothing; remove one")
	}
	return settings
}

// authority returns the certificates of a PEM text or file, and nothing else of it: people keep the key in the same file.
func (r projectReader) authority(v value) string {
	text := v.trimmed()
	if text == "" {
		return ""
	}
	if !strings.Contains(text, "-----BEGIN") {
		if r.folder == "" {
			v.fail("must be the certificate itself, starting with -----BEGIN CERTIFICATE-----; only a project file on disk may name a path")
			return ""
		}
		data, err := r.readFile(text)
		if err != nil {
			v.fail("cannot read the file (%s); give the path of the authority's certificate, relative to the project file", fileProblem(err))
			return ""
		}
		// A file that is no text holds no PEM either, which is said below.
		text, _ = Text(data)
	}
	var certificates []byte
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
	}
	if len(certificates) == 0 {
		v.fail("holds no certificate in PEM, with its line breaks; convert a binary one with openssl x509 -inform der")
	}
	return string(certificates)
}

func readProxy(v value) models.Proxy {
	o := v.object("url", "bypass")
	if !v.present() {
		return models.Proxy{}
	}
	given := o.get("url").secretly()
	address := given.required("the proxy's address, such as http://proxy.shop.example:3128")
	if parsed, err := url.Parse(address); err != nil || models.Origin(address) == "" || strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		given.fail("must be an http or https address with no path, such as http://user:password@proxy.shop.example:3128; " +
			"in a password, write %%23 for #, %%2F for /, %%3F for ? and %%25 for %%")
	}
	return models.Proxy{URL: address, Bypass: oneOrEach(o.get("bypass"), readHost)}
}

var headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")

func readHeaders(v value) map[string]string {
	return named(v, func(name string, v value) string {
		if !headerName.MatchString(name) {
			v.fail("is not the name of a header; write one such as Authorization")
		}
		return readHeaderValue(v)
	})
}

func readBasicAuth(v value) models.BasicAuth {
	o := v.object("username", "password")
	if !o.present() {
		return models.BasicAuth{}
	}
	return models.BasicAuth{Username: o.get("username").required("the user name"), Password: o.get("password").str()}
}

func readBlockedHost(v value, project models.Project) string {
	host := readHost(v)
	for _, origin := range project.FirstPartyOrigins() {
		if models.HostsCover([]string{host}, models.Endpoint(origin)) {
			v.fail("covers the site's own origin %s; name a narrower host, or add a port", origin)
		}
	}
	return host
}

func readOverlay(v value) models.Overlay {
	o := v.object("when", "click")
	return models.Overlay{When: readSelector(o.get("when"), true), Click: readSelector(o.get("click"), true)}
}

var attributeName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func readTestID(v value) string {
	name := v.word()
	if name != "" && !attributeName.MatchString(name) {
		v.fail("%s is not the name of an attribute; write one such as data-test", v.shown(name))
	}
	return name
}

func readHealth(v value, project models.Project) models.Health {
	o := v.object("url", "contains")
	if !v.present() {
		return models.Health{}
	}
	address := o.get("url").required("the address of a page that says whether the site is up, such as /status")
	if !v.reader.within("base_url") {
		checkAddress(o.get("url").field, address, project, &v.reader.faults, true)
	}
	return models.Health{URL: address, Contains: o.get("contains").str()}
}
