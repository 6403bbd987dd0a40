package listen

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"planroom/internal/textfile"
)

const (
	// rereadAfter is the least time between two looks at the files.
	rereadAfter = time.Second
	maxPEM      = 1 << 20
)

// Certificate is a certificate and its key, as two PEM files hold them now.
// It is safe for concurrent use.
type Certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	readAt  time.Time
	// problem is the last one logged, so that each is logged once.
	problem string
}

// LoadCertificate fails unless the files hold a matching pair that has not expired.
func LoadCertificate(certFile, keyFile string, log *slog.Logger) (*Certificate, error) {
	c := &Certificate{certFile: certFile, keyFile: keyFile, log: log, readAt: time.Now()}
	var err error
	if c.current, err = c.read(); err != nil {
		return nil, err
	}
	return c, nil
}

// Leaf returns the certificate that a client would be shown.
func (c *Certificate) Leaf() *x509.Certificate { return c.get().Leaf }

// get keeps the last good pair while the files are unusable, as they are
// halfway through a renewal.
func (c *Certificate) get() *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) < rereadAfter {
		return c.current
	}
	c.readAt = time.Now()
	pair, err := c.read()
	if err != nil {
		if err.Error() != c.problem {
			c.log.Warn("still serving the TLS certificate that was read earlier", "error", err)
		}
		c.problem = err.Error()
		return c.current
	}
	if !pair.Leaf.Equal(c.current.Leaf) {
		c.log.Info("serving a new TLS certificate", "expires", pair.Leaf.NotAfter)
	}
	c.current, c.problem = pair, ""
	return pair
}

func (c *Certificate) read() (*tls.Certificate, error) {
	certPEM, err := readPEM(c.certFile, "CERTIFICATE")
	if err != nil {
		return nil, fmt.Errorf("the TLS certificate: %w", err)
	}
	keyPEM, err := readPEM(c.keyFile, "PRIVATE KEY")
	if err != nil {
		return nil, fmt.Errorf("the TLS key: %w", err)
	}
	if strings.Contains(keyPEM, "ENCRYPTED PRIVATE KEY") || strings.Contains(keyPEM, "Proc-Type: 4,ENCRYPTED") {
		return nil, fmt.Errorf("the TLS key %s has a passphrase; remove it with `openssl pkey`", c.keyFile)
	}
	pair, err := tls.X509KeyPair([]byte(certPEM), []byte(keyPEM))
	if err != nil {
		return nil, fmt.Errorf("%s and %s are not a certificate and its key: %w", c.certFile, c.keyFile, err)
	}
	if end := pair.Leaf.NotAfter; time.Now().After(end) {
		return nil, fmt.Errorf("the TLS certificate %s expired on %s; renew it", c.certFile, end.Format(time.DateOnly))
	}
	return &pair, nil
}

// readPEM returns the text of a file that has a block of the given kind.
func readPEM(path, kind string) (string, error) {
	// Opening a pipe could block, and it could not be read a second time.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", errors.New(path + " is not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(io.LimitReader(f, maxPEM))
	if err != nil {
		return "", err
	}
	text, _, err := textfile.Decode(data)
	if err != nil || !strings.Contains(text, kind+"-----") {
		return "", fmt.Errorf("%s holds no %s in PEM form", path, strings.ToLower(kind))
	}
	return text, nil
}
