package gateway

import (
	_ "embed"
	"html/template"
	"net/http"
)

//go:embed welcome.html
var welcomeText string

var welcomePage = template.Must(template.New("welcome").Parse(welcomeText))

// welcome tells a visitor how to join. Anyone may ask, so it says nothing of the runs or the tokens.
func welcome(w http.ResponseWriter, r *http.Request) {
	address := "http://" + r.Host
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		address = "https://" + r.Host
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	// The address comes from the request, so one visitor's page must not be shown to another.
	w.Header().Set("Cache-Control", "no-store")
	_ = welcomePage.Execute(w, address) // only a visitor who has gone can fail it
}
