module example.test/hetzner

go 1.19

require (
	github.com/hetznercloud/hcloud-go v1.35.3
	github.com/sdk-parity/sdk-parity/bindings/go v0.1.0
)

replace github.com/sdk-parity/sdk-parity/bindings/go => ../../bindings/go
