package monitor

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
)

// Gateway collects one gateway's metrics. Anyone who can reach the gateway can read them, so they name no token.
type Gateway struct {
	requests     *prometheus.CounterVec
	lent, stored prometheus.Counter
	gauges       []prometheus.Collector
}

// NewGateway returns metrics that start at zero. waiting gives the number of requests that wait for a task.
// certificate is nil without TLS.
func NewGateway(waiting func() int, certificate func() model.Certificate) *Gateway {
	g := &Gateway{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "nqueens_gateway_requests_total", Help: "Requests answered, by route and by ok or the code of the refusal.",
		}, []string{"route", "result"}),
		lent:   prometheus.NewCounter(prometheus.CounterOpts{Name: "nqueens_gateway_tasks_given_total", Help: "Tasks given to workers."}),
		stored: prometheus.NewCounter(prometheus.CounterOpts{Name: "nqueens_gateway_answers_total", Help: "Answers stored, repeats included."}),
		gauges: []prometheus.Collector{prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "nqueens_gateway_threads_waiting", Help: "Requests that wait for a task.",
		}, func() float64 { return float64(waiting()) })},
	}
	if certificate != nil {
		g.gauges = append(g.gauges, prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "nqueens_gateway_certificate_expiry_timestamp_seconds", Help: "When the TLS certificate expires, or 0 until one is issued.",
		}, func() float64 { return float64(max(certificate().ExpiresAt.Unix(), 0)) }))
	}
	return g
}

// Replied implements gateway.Observer.
func (g *Gateway) Replied(route string, code wire.Code) {
	g.requests.WithLabelValues(route, cmp.Or(string(code), "ok")).Inc()
}

// Lent implements gateway.Observer.
func (g *Gateway) Lent() { g.lent.Inc() }

// Stored implements gateway.Observer.
func (g *Gateway) Stored(answers int) { g.stored.Add(float64(answers)) }

// Describe implements prometheus.Collector.
func (g *Gateway) Describe(out chan<- *prometheus.Desc) {
	for _, c := range g.collectors() {
		c.Describe(out)
	}
}

// Collect implements prometheus.Collector.
func (g *Gateway) Collect(out chan<- prometheus.Metric) {
	for _, c := range g.collectors() {
		c.Collect(out)
	}
}

func (g *Gateway) collectors() []prometheus.Collector {
	return append([]prometheus.Collector{g.requests, g.lent, g.stored}, g.gauges...)
}
