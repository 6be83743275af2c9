module half

go 1.19
