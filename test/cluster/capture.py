"""Writes the packets of jobs' and the operator's ports in the test cluster's network, until its input ends."""

import select
import socket
import struct
import sys

PORTS = {7070, 8080, 8443}
EVERY_PROTOCOL = 3
TCP = 6
RECEIVE_BUFFER_FORCE = 33

with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(EVERY_PROTOCOL)) as tap:
    tap.setsockopt(socket.SOL_SOCKET, RECEIVE_BUFFER_FORCE, 2**26)
    print("ready", flush=True)
    while tap in select.select([tap, sys.stdin], [], [])[0]:
        packet = tap.recv(2**17)
        is_tcp = packet[0] >> 4 == 4 and packet[9] == TCP
        if is_tcp and PORTS & set(struct.unpack_from("!HH", packet, 4 * (packet[0] & 15))):
            sys.stdout.buffer.write(packet)
