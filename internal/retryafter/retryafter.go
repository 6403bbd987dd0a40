// Package retryafter reads how long an HTTP response asks its client to wait.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// Wait is the least wait that a response asks for, or zero if it asks for none
// that can be read. It may be years, so each caller has a cap of its own.
//
// Retry-After holds seconds or a date. Some model providers give a fraction
// there, or add Retry-After-Ms, which is more exact and so is preferred.
func Wait(header http.Header) time.Duration {
	if wait, ok := count(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait
	}
	value := header.Get("Retry-After")
	if wait, ok := count(value, time.Second); ok {
		return wait
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// count reads a number of units, which must not be negative.
func count(value string, unit time.Duration) (time.Duration, bool) {
	const most = 1e9 // This many seconds still fit in a Duration.
	n, err := strconv.ParseFloat(value, 64)
	return time.Duration(min(n, most) * float64(unit)), err == nil && n >= 0
}
