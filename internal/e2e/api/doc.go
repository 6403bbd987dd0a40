// Package api tests the public contract against the real binary.
//
// The tests are written as another team's program would be: they send JSON as
// text, and share no type with the server, so a renamed field cannot go unseen.
//
// They hold each real reply to the OpenAPI document. Nothing checks the reverse: that each error
// which the document lists for a route can occur there.
package api
