module digitnet

go 1.27
