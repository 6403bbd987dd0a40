package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"time"

	"planroom/internal/retryafter"
)

// newClient follows no redirect, which could lead anywhere.
func newClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// statusError is a reply other than 2xx.
type statusError struct {
	status     int
	retryAfter time.Duration
	// reason is a push service's own, if it gave one that is fit for the log.
	reason string
}

func (e statusError) Error() string {
	switch e.reason {
	case "":
		return fmt.Sprintf("the receiver answered %d", e.status)
	case "BadJwtToken": // all that Apple says of a contact that it refuses
		return fmt.Sprintf("the receiver answered %d (%s); check --push-contact, and this server's clock", e.status, e.reason)
	}
	return fmt.Sprintf("the receiver answered %d (%s)", e.status, e.reason)
}

// judge counts a request's outcome. Its error is fit for the log: an address is
// a secret, and both the client's errors and a reply's body may quote it.
func (n *Notifier) judge(channel string, response *http.Response, err error) error {
	if err != nil {
		n.cfg.Count(channel, "failed")
		return errors.New(causeOf(err))
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)) // the status stands without it
	_ = response.Body.Close()
	if response.StatusCode/100 == 2 {
		n.cfg.Count(channel, "sent")
		return nil
	}
	n.cfg.Count(channel, "failed")
	refusal := statusError{status: response.StatusCode, retryAfter: retryafter.Wait(response.Header)}
	if channel == lanePush { // a webhook's secret may be a plain word, as an ntfy topic is
		refusal.reason = reasonIn(body)
	}
	return refusal
}

// plainWords cannot hold a device's address, or the long token in it.
var plainWords = regexp.MustCompile(`^[A-Za-z]{1,24}(?:[,.]? [A-Za-z]{1,24}){0,29}\.?$`)

// reasonIn reads a push service's refusal: Apple's reason, Mozilla's error, or plain text.
func reasonIn(body []byte) string {
	var said struct{ Reason, Error string }
	_ = json.Unmarshal(body, &said) // plain text leaves it empty
	return plainWords.FindString(cmp.Or(said.Reason, said.Error, strings.TrimSpace(string(body))))
}

func causeOf(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the receiver's name could not be resolved"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the receiver's certificate could not be verified"
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "the receiver did not answer in time"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the receiver refused the connection"
	}
	return "the connection failed"
}
