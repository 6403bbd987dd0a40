package views

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strconv"
)

// filesPath leads to the files that a plan, one of its steps, or one attempt at that step changed.
func filesPath(sessionID string, plan int, stepID string, attempt int) string {
	return SessionPath(sessionID) + "/files" + diffQuery(plan, stepID, attempt)
}

// patchPath leads to the patch of the diff that a query picks.
func patchPath(sessionID, query string) string {
	return "/api/v1" + SessionPath(sessionID) + "/diff.patch" + query
}

// diffQuery picks a diff, for the page and for the API alike. It leaves zero values out.
func diffQuery(plan int, stepID string, attempt int) string {
	query := url.Values{}
	if plan != 0 {
		query.Set("plan", strconv.Itoa(plan))
	}
	if stepID != "" {
		query.Set("step_id", stepID)
	}
	if attempt != 0 {
		query.Set("attempt", strconv.Itoa(attempt))
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

// fileAnchor is the id of a file's section. It is a hash, since a name may hold anything.
func fileAnchor(path string) string {
	sum := sha256.Sum256([]byte(path))
	return "file-" + hex.EncodeToString(sum[:8])
}
