/* A client and a server on TLS sockets. Only print_group knows that they are post-quantum. */
#ifndef TLS_SAMPLE_H
#define TLS_SAMPLE_H

#include <zephyr/net/socket.h>
#include <zephyr/net/tls_credentials.h>

/* Whether a socket call failed. If so, it prints what could not be done. */
bool failed(int result, const char *action);

/* A TLS socket that uses the credentials of `tag`, or -1. */
int open_socket(sec_tag_t tag);

struct sockaddr_in server_address(void);
void print_group(const char *role, int sock);

/* Returns once the server listens. A thread of its own then sends back what clients send. */
void start_server(void);

/* Checks the server's certificate and name, sends a line and prints the reply. */
void run_client(void);

#endif
