package retryafter_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/retryafter"
)

func TestWait(t *testing.T) {
	for name, c := range map[string]struct {
		value, ms string
		want      time.Duration
	}{
		"no header":               {},
		"seconds":                 {value: "2", want: 2 * time.Second},
		"a fraction":              {value: "0.05", want: 50 * time.Millisecond},
		"a negative number":       {value: "-1"},
		"a word":                  {value: "soon"},
		"not a number":            {value: "NaN"},
		"too many seconds":        {value: "1e30", want: 1e9 * time.Second},
		"a date":                  {value: "Sat, 01 Jan 2000 00:01:00 GMT", want: time.Minute},
		"a date in an old form":   {value: "Saturday, 01-Jan-00 00:00:42 GMT", want: 42 * time.Second},
		"a date that has passed":  {value: "Fri, 31 Dec 1999 23:59:00 GMT"},
		"milliseconds as well":    {value: "2", ms: "1500", want: 1500 * time.Millisecond},
		"unreadable milliseconds": {value: "2", ms: "soon", want: 2 * time.Second},
		"too many milliseconds":   {ms: "1e30", want: 1e9 * time.Millisecond},
	} {
		// A bubble's clock starts at midnight on 1 January 2000.
		synctest.Test(t, func(t *testing.T) {
			if got := retryafter.Wait(http.Header{"Retry-After": {c.value}, "Retry-After-Ms": {c.ms}}); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		})
	}
}
