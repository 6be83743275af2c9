module github.com/sdk-parity/sdk-parity/bindings/go

go 1.19
